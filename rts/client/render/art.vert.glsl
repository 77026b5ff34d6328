// A sprite with its top left corner at a, and b along its top. form.xy runs down its side, and tint is its box.
noperspective out vec2 part;
flat out vec4 box;

void main() {
    part = corner();
    box = tint;
    gl_Position = project(ends.xy + part.x * ends.zw + part.y * form.xy);
}
