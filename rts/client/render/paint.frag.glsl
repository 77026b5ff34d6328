// Paints the ground, lit from the top left. An edge wanders from its tile's by about a fifth of a tile.
uniform sampler2D cover;  // a texel a tile: rock, water, trees, dirt
uniform sampler2D depth;  // rock, water and trees again, blurred; then marsh
uniform sampler2D relief;  // height, cliff, ramp, and the height blurred
uniform sampler2D brush;
uniform sampler2D grain;
uniform vec2 map_size;
uniform float summit;  // the greatest height, in steps
uniform float pixel;
noperspective in vec2 world;
out vec4 colour;

const vec2 TO_LIGHT = vec2(-0.6, -0.8);
const vec3 SHADOW = vec3(0.52, 0.58, 0.70);
const float EDGE = 0.45;  // a little under a half, so that a lone tile keeps its bulk

vec4 noise(vec2 at) { return texture(grain, at) * 2.0 - 1.0; }

vec4 covering(vec2 at) { return texture(cover, at / map_size); }

// The height in steps, how much of a cliff, how much of a ramp, and the blurred height.
vec4 relief_at(vec2 at) { return texture(relief, at / map_size) * vec4(255.0 / 28.0, 1.0, 1.0, summit); }

// 0 below the level and 1 above it, with a texel between.
float past(float level, float value) {
    return clamp((value - level) / min(1.3 * pixel, 0.6) + 0.5, 0.0, 1.0);
}

float ramp(float from, float to, float value) { return clamp((value - from) / (to - from), 0.0, 1.0); }

vec2 scatter(vec2 tile) {
    vec2 seed = fract(tile * vec2(0.3183, 0.3679) + tile.yx * vec2(0.1171, 0.2713)) * 17.0;
    return fract(seed.x * seed.y * vec2(1.37, 2.91) + seed.yx);
}

void main() {
    // Detail smaller than a texel would only sparkle.
    vec4 broad = noise(world / 83.0) * ramp(6.0, 0.5, pixel);
    vec4 mid = noise(world / 17.0) * ramp(0.6, 0.12, pixel);
    vec4 fine = noise(world / 3.7) * ramp(0.13, 0.02, pixel);
    vec2 at = world + mid.rg * 0.14 + mid.ba * 0.09;
    vec4 here = covering(at);
    vec4 sunward = covering(at + TO_LIGHT * 0.5);
    vec4 south = covering(at + vec2(0.06, 0.5));
    vec4 deep = texture(depth, at / map_size);

    // Grass, with dry patches, tufts and a few flowers.
    vec3 ground = mix(vec3(0.27, 0.43, 0.23), vec3(0.45, 0.54, 0.27), ramp(-0.8, 0.8, broad.r + 0.3 * mid.g));
    ground *= 1.0 + 0.05 * mid.r + 0.05 * fine.b + 0.1 * ramp(0.3, 0.5, fine.a + 0.5 * mid.g - 0.2);
    ground = mix(ground, vec3(0.86, 0.84, 0.6), 0.7 * ramp(0.76, 0.86, fine.b) * ramp(0.2, 0.4, broad.b));

    // Dirt, which also gathers at the foot of cliffs.
    float worn = max(here.a, deep.r * 1.3) + 0.2 * fine.r + 0.1 * fine.b;
    vec3 dirt = vec3(0.58, 0.49, 0.35) * (1.0 + 0.07 * mid.g + 0.04 * fine.a + 0.06 * broad.g);
    dirt *= 1.0 - 0.16 * ramp(0.6, 0.72, fine.a);
    ground = mix(ground, dirt * mix(0.84, 1.0, ramp(0.4, 0.8, worn)), ramp(0.3, 0.58, worn));

    // Marsh: dark reeds among puddles.
    float puddle = 0.45 * mid.b + mid.r + 0.1 * fine.r;
    vec3 marsh = vec3(0.33, 0.4, 0.22) * (1.0 + 0.14 * fine.b - 0.25 * ramp(-0.1, 0.2, puddle));
    marsh = mix(marsh, vec3(0.25, 0.39, 0.37), ramp(0.2, 0.28, puddle));
    ground = mix(ground, marsh, ramp(0.3, 0.65, deep.a + 0.15 * fine.r));

    // Brush: tall golden-green blades, which lean in the wind, inside a dark rim.
    float thicket = texture(brush, at / map_size).r + 0.12 * fine.r;
    if (thicket > 0.15) {
        float blades = noise(vec2(world.x + 0.3 * world.y + 0.2 * mid.r, 0.16 * world.y) / 6.0).b * ramp(0.25, 0.06, pixel);
        vec3 reeds = mix(vec3(0.16, 0.36, 0.14), vec3(0.66, 0.78, 0.26), ramp(-0.45, 0.5, blades));
        ground *= mix(vec3(1.0), SHADOW, ramp(0.15, 0.4, thicket));
        ground = mix(ground, reeds * mix(0.7, 1.0, ramp(EDGE, 0.8, thicket)), past(EDGE, thicket + 0.25 * blades));
    }

    // Height: higher ground is paler and warmer. A ramp is a flight of steps that grows paler as it climbs.
    vec4 land = relief_at(at);
    vec4 land_sunward = relief_at(at + TO_LIGHT * 0.7);
    ground = mix(ground, ground * 1.1 + vec3(0.27, 0.23, 0.13), 1.0 - exp(-0.42 * land.r));
    float stair = fract(land.a * 6.0);
    float riser = ramp(0.0, 0.08, stair) * ramp(0.5, 0.2, stair) * ramp(0.3, 0.1, pixel);
    vec3 track = mix(vec3(0.5, 0.41, 0.3), vec3(0.92, 0.82, 0.6), ramp(-0.7, 0.7, land.a - land.r));
    track *= 1.04 + 0.05 * fine.a - 0.3 * riser;
    ground = mix(ground, track, 0.9 * ramp(0.3, 0.6, land.b + 0.1 * fine.r));
    ground *= 1.0 + 0.16 * clamp(land.r - land_sunward.r, -1.0, 1.0);

    // Water: a beach, foam, shallows, then the deep.
    vec3 sand = vec3(0.74, 0.68, 0.49) * (1.0 + 0.05 * fine.b - 0.25 * ramp(0.3, EDGE, here.g));
    ground = mix(ground, sand, ramp(0.1, 0.2, max(here.g, deep.g * 0.75) + 0.07 * fine.r));
    vec3 water = mix(vec3(0.24, 0.56, 0.6), vec3(0.1, 0.29, 0.47), ramp(0.35, 1.0, deep.g + 0.08 * broad.g));
    water += 0.025 * broad.b + 0.05 * ramp(0.09, 0.0, abs(mid.b + 0.4 * mid.r)) * ramp(0.2, 0.05, pixel);
    water *= mix(0.8, 1.0, ramp(0.2, 0.7, sunward.g));
    water = mix(water, vec3(0.82, 0.93, 0.92), 0.7 * ramp(0.64, 0.5, here.g + 0.12 * fine.r));
    ground = mix(ground, water, past(EDGE, here.g));

    ground = mix(ground, vec3(0.11, 0.22, 0.14), ramp(0.25, 0.7, here.b));
    ground *= mix(vec3(1.0), SHADOW, ramp(0.25, 0.6, max(max(sunward.r, sunward.b), here.r * 1.2)));

    // A cliff: a ribbed face that darkens toward its foot, under a bright lip, and its shadow on the ground below.
    float drop = max(land_sunward.r, relief_at(at + TO_LIGHT * 1.3).r) - land.r;
    ground *= mix(vec3(1.0), SHADOW, ramp(0.9, 1.7, drop));
    float nearby_top = max(max(relief_at(at + vec2(0.8, 0.0)).r, relief_at(at - vec2(0.8, 0.0)).r),
                           max(relief_at(at + vec2(0.0, 0.8)).r, relief_at(at - vec2(0.0, 0.8)).r));
    float nearby_foot = min(min(relief_at(at + vec2(0.8, 0.0)).r, relief_at(at - vec2(0.8, 0.0)).r),
                            min(relief_at(at + vec2(0.0, 0.8)).r, relief_at(at - vec2(0.0, 0.8)).r));
    float climb = ramp(nearby_top - 2.01, nearby_top, 0.5 * (land.r + nearby_foot));
    vec3 crag = vec3(0.5, 0.39, 0.29) * (0.3 + 0.95 * climb + 0.3 * fine.b + 0.16 * mid.a);
    crag = mix(crag, vec3(0.86, 0.8, 0.62), ramp(0.68, 0.8, climb + 0.06 * fine.r));
    ground = mix(ground, crag, past(EDGE - 0.1, land.g + 0.05 * fine.r) * ramp(0.6, 0.3, here.b));

    // Rock: a terraced top above a south face, both inside the blocked tiles.
    float rock = here.r + 0.04 * fine.r;
    float top = min(rock, south.r + 0.1 * fine.r);
    float ribs = noise(at * vec2(0.11, 0.012)).b * ramp(0.3, 0.06, pixel);
    vec3 face = vec3(0.33, 0.29, 0.27) * (0.62 + 0.55 * ramp(EDGE, 1.0, rock) + 0.36 * ribs + 0.08 * fine.b);
    float height = deep.r * 2.0 + broad.b * 0.55 + mid.r * 0.4;
    float terrace = fract(height * 1.5);
    vec3 stone = vec3(0.5, 0.475, 0.42);
    stone *= 0.88 + 0.065 * floor(height * 1.5) + 0.06 * fine.r + 0.035 * fine.a;
    float ledge = 0.12 * ramp(0.14, 0.0, terrace) - 0.24 * ramp(0.76, 1.0, terrace);
    stone *= 1.0 + ledge * ramp(0.4, 0.1, pixel);
    stone = mix(stone, vec3(0.37, 0.43, 0.29), 0.55 * ramp(0.2, 0.6, mid.g + 0.4 * fine.g));
    stone *= 1.0 + ramp(0.78, 0.55, top) * (0.1 + 0.4 * (here.r - sunward.r));
    ground = mix(ground, mix(face, stone, past(EDGE + 0.07, top)), past(EDGE, rock));

    // Trees: a crown for each tile, of which only the nearest four can reach this point.
    vec2 nearest = floor(at - 0.5);
    float tallest = 0.0;
    vec4 crown = vec4(0.0);  // the offset from its middle, in radii; then two random numbers
    for (int i = 0; i < 4; i++) {
        vec2 tile = nearest + vec2(i & 1, i >> 1);
        vec2 chance = scatter(tile);
        float girth = 0.5 + 0.28 * fract(7.0 * (chance.x + chance.y));
        vec2 stagger = vec2(fract(tile.y * 0.5) * 2.0 - 0.5, 0.0);
        vec2 offset = (at - tile - 0.5 - (chance - 0.5 + stagger) * vec2(1.0, 1.9) * (0.98 - girth)) / girth;
        float planted = texelFetch(cover, ivec2(clamp(tile, vec2(0.0), map_size - 1.0)), 0).b;
        float rise = (1.0 - length(offset) + 0.12 * fine.r + 0.09 * fine.b - 0.04) * girth * 1.5 * planted;
        if (rise > tallest) {
            tallest = rise;
            crown = vec4(offset, chance);
        }
    }
    float sun = 0.42 + 0.5 * dot(crown.xy, TO_LIGHT) + 0.3 * tallest + 0.26 * fine.b + 0.2 * fine.g;
    vec3 leaves = mix(vec3(0.2, 0.44, 0.24), vec3(0.38, 0.52, 0.2), crown.w * 0.7 + broad.g * 0.4);
    sun = clamp(sun, 0.0, 1.25) * (0.45 + 0.55 * ramp(0.03, 0.22, tallest));
    leaves = mix(vec3(0.06, 0.17, 0.14), leaves, sun);
    ground = mix(ground, leaves, ramp(0.0, 1.5 * pixel, tallest));
    ground = mix(ground, vec3(0.14, 0.3, 0.17), here.b * ramp(0.15, 0.5, pixel));

    // Past the map's edge the ground goes on in shadow, and fades out.
    float beyond = length(max(max(-world, world - map_size), 0.0));
    ground *= beyond > 0.0 ? 0.62 * ramp(float(MARGIN), 4.0, beyond) : 1.0;

    colour = vec4(ground, 1.0);
}
