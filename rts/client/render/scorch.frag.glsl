// Burnt ground, fading with `phase`. A battle leaves many, so they have a cheap shader to themselves.
noperspective in vec2 at;
flat in vec4 shape;
out vec4 colour;

void main() {
    vec2 p = at / shape.y;
    float soot = clamp(1.0 - dot(p, p), 0.0, 1.0);
    colour = vec4(0.05, 0.04, 0.03, 1.0) * soot * soot * min(1.2 * (1.0 - shape.z), 0.6);
}
