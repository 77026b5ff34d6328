// The atlas's cell `kind`, centred on a, facing along b and reaching `size` each way.
// `phase` is how much of it is built. `extra` whitens it (up to 1) or blackens it (down to -1).
uniform float sharpest;  // tiles in one of the framebuffer's pixels
uniform vec4 bounds[SPRITES];  // the part of each cell that is not empty, from 0 to 1
noperspective out vec2 in_atlas;
noperspective out float sun;
noperspective out float unbuilt;  // how far above the finished part, in widths of the seam
noperspective out vec2 caster;  // the texel that shades this point
flat out vec3 recolour;
flat out vec2 wash;  // how much white is added, and the opacity

const vec2 GRID = vec2(COLUMNS, ROWS);
const vec2 SLANT = vec2(0.07, 0.1);  // of shadows, in tiles
const float MAX_SLANT = 0.06;  // in cells, so that a sprite never reads its neighbour's

void main() {
    vec2 along = ends.zw, across = vec2(-ends.w, ends.z);
    vec2 slant = vec2(dot(SLANT, along), dot(SLANT, across)) * min(0.5 / form.x, MAX_SLANT / length(SLANT));
    int cell = int(form.y);
    vec4 used = bounds[cell];
    vec2 in_cell = mix(used.xy + min(slant, 0.0), used.zw + max(slant, 0.0), corner());
    vec2 offset = mat2(along, across) * (in_cell * 2.0 - 1.0);

    // The mipmap is chosen here, once a sprite. Left to a software sampler, that takes a third of its time.
    float level = clamp(floor(log2(0.5 * CELL * sharpest / form.x) + 0.2), 0.0, float(MIPMAPS));
    float texels = CELL * exp2(-level);
    vec2 origin = level > 0.0 ? GRID * vec2(CELL - 2.0 * texels, CELL) : vec2(0.0);
    vec2 texel = origin + (vec2(cell % COLUMNS, cell / COLUMNS) + in_cell) * texels;
    in_atlas = texel / (GRID * CELL * vec2(1.0, 1.5));
    caster = texel - slant * texels;
    sun = (1.04 - dot(offset, vec2(0.1, 0.14))) * (1.0 - abs(form.w));  // it stays put while a unit turns
    unbuilt = form.z < 1.0 ? (0.5 - offset.y * 0.6 - form.z) * 45.0 : -2.0;
    recolour = tint.rgb - vec3(1.0, 0.0, 1.0);
    wash = vec2(max(form.w, 0.0), tint.a);
    gl_Position = project(ends.xy + offset * form.x);
}
