// Crisp signs, measured in pixels. A bar is filled up to `phase`; a line's dashes are `extra` pixels long.
uniform float pixel;
noperspective in vec2 at;
flat in vec4 shape;
flat in int kind;
flat in vec4 ink;
out vec4 colour;

float inside(float gap) { return clamp(0.5 - gap, 0.0, 1.0); }

void main() {
    vec2 p = at / pixel;
    float len = shape.x / pixel, size = shape.y / pixel;
    vec2 away = abs(vec2(p.x - clamp(p.x, 0.0, len), p.y));
    float to_circle = length(away) - size, to_square = max(away.x, away.y) - size;
    float lit, dark;  // the cover of the ink, and of the dark backing that sets it off
    if (kind == LINE) {
        float dash = shape.w > 0.0 ? step(fract(p.x / shape.w * 0.6), 0.6) : 1.0;
        lit = inside(away.y - size) * step(away.x, 0.0) * dash;
        dark = 0.0;
    } else if (kind == RING) {
        lit = max(inside(abs(to_circle + 2.0) - min(0.7 + 0.02 * size, 1.4)), 0.14 * inside(to_circle + 2.0));
        dark = 0.4 * inside(abs(to_circle + 2.0) - 2.0);
    } else if (kind == BRACKETS) {
        float corners = inside(size * 0.58 - min(away.x, away.y));
        lit = inside(abs(to_square + 2.0) - 1.1) * corners;
        dark = 0.5 * inside(abs(to_square + 2.0) - 2.0) * corners;
    } else if (kind == BAR) {
        float filled = inside(p.x - mix(1.0 - size, len + size - 1.0, shape.z));
        lit = inside(to_square + 1.0) * filled * (0.9 - 0.12 * p.y / size);
        dark = 0.8 * inside(to_square);
    } else if (kind == TILE) {
        lit = inside(to_square + 0.5) * (0.34 + 0.5 * inside(-to_square - 1.8));
        dark = 0.0;
    } else {
        float to_triangle = max(0.87 * abs(p.x) - 0.5 * p.y, p.y) - 0.55 * size;
        float gap = kind == SQUARE ? to_square : kind == WING ? to_triangle : to_circle;
        lit = inside(gap + 0.9) * (kind == HOOP ? inside(0.4 * size - length(p)) : 1.0);
        dark = 0.85 * inside(gap);
    }
    colour = vec4(ink.rgb * lit, max(lit, dark)) * ink.a;
}
