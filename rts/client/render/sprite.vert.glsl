// The atlas's cell `kind`, centred on a, facing along b and reaching `size` each way.
// `phase` is how much of it is built. `extra` whitens it (up to 1) or blackens it (down to -1).
uniform vec2 grid;
uniform vec2 shift;
out vec2 in_atlas;
out vec2 offset;
flat out vec2 state;
flat out vec4 team;

void main() {
    vec2 local = corner() * 2.0 - 1.0;
    offset = local.x * ends.zw + local.y * vec2(-ends.w, ends.z);
    float row = floor((form.y + 0.5) / grid.x);
    in_atlas = (vec2(form.y - row * grid.x, row) + corner()) / grid;
    state = form.zw;
    team = tint;
    gl_Position = project(ends.xy + offset * form.x + shift);
}
