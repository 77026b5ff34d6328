// The atlas's cell `kind`, centred on a, facing along b and reaching `size` each way.
// `phase` is how much of it is built. `extra` whitens it (up to 1) or blackens it (down to -1).
uniform vec2 grid;
uniform vec4 bounds[32];  // the part of each cell that is not empty, from 0 to 1
noperspective out vec2 in_atlas;
noperspective out float sun;
noperspective out float unbuilt;  // how far above the finished part, in widths of the seam
flat out vec2 to_caster;  // from a texel to the one that shades it
flat out vec3 recolour;
flat out vec2 wash;  // how much white is added, and the opacity

const vec2 SLANT = vec2(0.07, 0.1);  // of shadows, in tiles
const float MAX_SLANT = 0.06;  // in cells, so that a sprite never reads its neighbour's

void main() {
    vec2 along = ends.zw, across = vec2(-ends.w, ends.z);
    vec2 slant = vec2(dot(SLANT, along), dot(SLANT, across)) * min(0.5 / form.x, MAX_SLANT / length(SLANT));
    vec4 used = bounds[int(form.y)];
    vec2 in_cell = mix(used.xy + min(slant, 0.0), used.zw + max(slant, 0.0), corner());
    vec2 offset = mat2(along, across) * (in_cell * 2.0 - 1.0);
    float row = floor((form.y + 0.5) / grid.x);

    in_atlas = (vec2(form.y - row * grid.x, row) + in_cell) / grid;
    to_caster = -slant / grid;
    sun = (1.04 - dot(offset, vec2(0.1, 0.14))) * (1.0 - abs(form.w));  // it stays put while a unit turns
    unbuilt = form.z < 1.0 ? (0.5 - offset.y * 0.6 - form.z) * 45.0 : -2.0;
    recolour = tint.rgb - vec3(1.0, 0.0, 1.0);
    wash = vec2(max(form.w, 0.0), tint.a);
    gl_Position = project(ends.xy + offset * form.x);
}
