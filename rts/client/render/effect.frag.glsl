// Shots, fire and smoke. `phase` runs from 0 to 1 over an effect's life, and `extra` is its random seed.
// Colour beyond the alpha adds light.
uniform float pixel;
noperspective in vec2 at;
flat in vec4 shape;
flat in int kind;
flat in vec4 ink;
out vec4 colour;

float ramp(float from, float to, float value) { return clamp((value - from) / (to - from), 0.0, 1.0); }

// Like a sine of period 1, and much cheaper.
vec2 wave(vec2 x) {
    vec2 t = fract(x) * 2.0 - 1.0;
    return 4.0 * t * (1.0 - abs(t));
}

// A glow of the ink with a white-hot core.
vec4 glow(float heat) {
    return vec4(ink.rgb * ramp(0.0, 0.6, heat) + ramp(0.55, 1.0, heat), 0.7 * ramp(0.0, 0.7, heat));
}

void main() {
    float len = shape.x, size = shape.y, age = shape.z, seed = shape.w;
    vec2 p = at / size;
    float r = length(p);
    vec2 swirl = p * 0.9 + seed * vec2(7.0, 13.0);
    vec2 lumps = wave(swirl + 0.22 * wave(swirl.yx * 1.7));
    float billow = lumps.x * lumps.y;
    float core = ramp(1.0, 0.0, length(vec2(at.x - clamp(at.x, 0.0, len), at.y)) / size);
    float heat = 0.0;
    vec4 matter = vec4(0.0);

    if (kind == TRACER) {
        float head = len * min(0.3 + age * 1.1, 1.0);
        heat = core * ramp(head - 2.2, head, at.x) * ramp(head + size, head, at.x);
        heat *= 1.15 * ramp(1.0, 0.7, age);
    } else if (kind == FLASH) {
        heat = (1.0 - r - 3.5 * abs(p.x * p.y)) * (1.5 - age);
    } else if (kind == SLASH) {
        float sweep = age * 3.4 - 0.7, across = seed > 0.5 ? p.y : -p.y;
        float thickness = 0.02 + 0.2 * ramp(0.0, 0.8, p.x);
        heat = ramp(thickness, 0.0, abs(r - 0.76)) * ramp(0.1, 0.4, p.x);
        heat *= 1.3 * ramp(sweep - 1.8, sweep - 0.4, across) * step(across, sweep);
    } else if (kind == BEAM) {
        float pulse = wave(vec2(at.x * 1.5 - age * 2.0)).x;
        heat = core * core * (0.72 + 0.22 * pulse) * ramp(1.0, 0.7, age);
    } else if (kind == BLAST) {
        float grown = 1.0 - (1.0 - age) * (1.0 - age) * (1.0 - age);
        float ball = 1.0 - r / (0.3 + 0.52 * grown) + 0.2 * billow;
        float smoke = ramp(0.0, 0.3, ball) * ramp(1.0, 0.35, age) * 0.75;
        float fire = ball * 1.5 + 0.35 + 0.15 * lumps.y - age * 2.5;
        float burning = ramp(0.0, 0.2, fire) * ramp(0.0, 0.12, ball);
        vec3 flame = vec3(0.75, 0.12, 0.03) + fire * vec3(0.9, 0.95, 0.2) + ramp(0.7, 1.2, fire) * 0.7;
        matter = mix(vec4(vec3(0.2 + 0.07 * billow), 1.0) * smoke, vec4(min(flame, 1.0), 0.95), burning);
        matter.rgb += vec3(0.4, 0.33, 0.22) * ramp(0.06, 0.0, abs(r - 0.3 - 1.6 * age)) * ramp(0.4, 0.1, age);
        vec2 rays = wave(p / max(r, 1e-3) * 1.6 + seed * vec2(5.0, 9.0));
        heat = ramp(0.8, 1.0, rays.x * rays.y) * ramp(0.1, 0.0, abs(r - 0.9 * grown)) * ramp(0.8, 0.3, age);
    } else if (kind == SPLASH) {
        float grown = 1.0 - (1.0 - age) * (1.0 - age) * (1.0 - age);
        float puddle = ramp(0.0, 0.08, 0.15 + 0.4 * grown - r + 0.14 * billow);
        vec2 rays = wave(p / max(r, 1e-3) * 1.3 + seed * vec2(5.0, 9.0));
        float drops = ramp(0.4, 0.6, rays.x * rays.y) * ramp(0.09, 0.05, abs(r - 0.88 * grown));
        matter = vec4(ink.rgb * (0.8 + 0.2 * lumps.x), 1.0) * max(puddle, drops) * ramp(1.0, 0.3, age) * 0.85;
    } else if (kind == ORDER) {
        float ring = 0.62 - 0.45 * age;
        float ticks = ramp(0.09, 0.04, min(abs(p.x), abs(p.y))) * step(ring, r) * step(r, ring + 0.36);
        matter = vec4(ink.rgb, 1.0) * max(ramp(0.09, 0.04, abs(r - ring)), ticks) * ramp(1.0, 0.6, age);
    } else if (kind == SHELL) {
        heat = core * at.x / len * 1.25;
    } else {  // a missile: smoke, then flame, then the body
        float ahead = at.x / len;
        matter = vec4(0.75, 0.75, 0.75, 1.0) * core * ramp(0.0, 0.7, ahead) * step(ahead, 0.7) * 0.6;
        matter += vec4(0.92, 0.94, 0.96, 1.0) * ramp(0.45, 0.6, core) * step(0.76, ahead);
        heat = core * ramp(0.45, 0.72, ahead) * step(ahead, 0.76) * 1.2;
    }
    colour = (matter + glow(heat)) * ink.a;
}
