uniform sampler2D sheet;
noperspective in vec2 in_sheet;
flat in vec4 ink;
out vec4 colour;

void main() { colour = texture(sheet, in_sheet) * ink; }
