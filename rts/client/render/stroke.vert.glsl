// A box round the segment from a to b, with `size` and a little more to spare on every side.
noperspective out vec2 at;  // along the segment from a, and across it
flat out vec4 shape;  // length, size, phase, extra
flat out int kind;
flat out vec4 ink;

void main() {
    float len = distance(ends.xy, ends.zw);
    vec2 along = len > 1e-4 ? (ends.zw - ends.xy) / len : vec2(1.0, 0.0);
    at = (corner() * 2.0 - 1.0) * (form.x + pixel) + vec2(corner().x * len, 0.0);
    shape = vec4(len, form.xzw);
    kind = int(form.y);
    ink = tint;
    gl_Position = project(ends.xy + at.x * along + at.y * vec2(-along.y, along.x));
}
