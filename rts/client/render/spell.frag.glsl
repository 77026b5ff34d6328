// Abilities, and the signs of buffs. `phase` runs from 0 to 1, and `extra` is a random seed.
uniform float pixel;
noperspective in vec2 at;
flat in vec4 shape;
flat in int kind;
flat in vec4 ink;
out vec4 colour;

float ramp(float from, float to, float value) { return clamp((value - from) / (to - from), 0.0, 1.0); }

// Straight lines between random heights from -1 to 1, one at each whole number.
float jag(float x, float seed) {
    vec2 ends = floor(x) + vec2(0.0, 1.0) + seed * 37.0;
    vec2 heights = fract(ends * ends * 0.618 + ends * 0.31) * 2.0 - 1.0;
    return mix(heights.x, heights.y, fract(x));
}

void main() {
    float len = shape.x, size = shape.y, age = shape.z, seed = shape.w;
    vec2 p = at / size;
    float r = length(p), hair = pixel / size;  // a pixel, in sizes
    float heat = 0.0, wash = 0.0;  // a glow with a white core, and a flat coat of the ink
    float opacity = 1.0;

    if (kind == NOVA) {
        float front = 1.0 - pow(1.0 - min(age * 1.8, 1.0), 3.0), fade = ramp(1.0, 0.45, age);
        float within = ramp(front, front - 2.0 * hair, r);
        heat = ramp(front - 0.45 / size, front, r) * within * fade * 0.9;
        wash = within * fade * 0.22;
        opacity = min(12.0 / (size * size), 1.0);  // or else a wide one would hide the fight
    } else if (kind == WARNING) {
        r = length(vec2(at.x - clamp(at.x, 0.0, len), at.y)) / size;  // a circle, or a strip with round ends
        float within = ramp(1.0, 1.0 - hair, r);
        wash = within * (0.16 + 0.26 * ramp(age + hair, age, r) + 0.6 * ramp(1.0 - 4.0 * hair, 1.0 - 3.0 * hair, r));
    } else if (kind == BOLT) {
        float pinned = ramp(0.0, 0.5, at.x) * ramp(len, len - 0.5, at.x);
        float path = 0.6 * pinned * jag(at.x * 2.2, seed + floor(age * 3.0) * 0.37);
        float off = length(vec2((at.x - clamp(at.x, 0.0, len)) / size, p.y - path));
        heat = ramp(0.38, 0.0, off) * 1.1 * ramp(1.0, 0.55, age);
    } else if (kind == WAVE) {
        float front = len * min(age * 2.2, 1.0) - 0.5 * size * p.y * p.y, fade = ramp(1.0, 0.5, age);
        float within = ramp(1.0, 0.85, abs(p.y)) * ramp(0.0, 0.4, at.x) * ramp(front + 0.15, front, at.x);
        heat = within * fade * ramp(front - 3.0 - jag(p.y * 5.0, seed), front, at.x) * 0.85;
        wash = within * fade * 0.25;
    } else if (kind == ORB) {
        float head = len * age, tail = max(head - 2.0, 0.0);
        float off = length(vec2(at.x - clamp(at.x, tail, head), at.y)) / size;
        heat = (1.0 - off) * 1.2 * ramp(head - 2.2, head, at.x);
    } else if (kind == HALO) {
        heat = ramp(0.16, 0.0, abs(r - 0.35 - 0.5 * age)) * ramp(1.0, 0.4, age) * 0.8;
    } else if (kind == GATHER) {
        heat = ramp(0.12, 0.0, abs(r - 0.88 + 0.4 * age)) * ramp(0.0, 0.3, age) * 0.75;
    } else if (kind == BUBBLE) {
        wash = ramp(1.0, 1.0 - 2.0 * hair, r) * (0.1 + 0.75 * pow(r, 7.0));
        heat = ramp(0.2, 0.0, distance(p, vec2(-0.42, -0.52))) * 0.9;
    } else if (kind == STARS) {
        for (int star = 0; star < 3; star++) {
            float turn = 6.2832 * (age + float(star) / 3.0);
            vec2 away = abs(p - vec2(0.62 * cos(turn), 0.26 * sin(turn))) / 0.38;
            heat = max(heat, (1.0 - length(away) - 2.5 * away.x * away.y) * 1.5);
        }
    } else if (kind == THORNS) {
        float spike = abs(fract(atan(p.y, p.x) * 1.4324) * 2.0 - 1.0);
        wash = ramp(0.6, 0.6 + hair, r) * ramp(0.7 + 0.3 * spike, 0.7 + 0.3 * spike - hair, r);
    } else {  // a ring with a stroke through it
        wash = max(ramp(0.22, 0.14, abs(r - 0.74)), ramp(0.26, 0.16, abs(p.x + p.y)) * step(r, 0.74));
    }
    vec4 glow = vec4(ink.rgb * ramp(0.0, 0.6, heat) + ramp(0.6, 1.0, heat), 0.8 * ramp(0.0, 0.6, heat));
    colour = (glow + vec4(ink.rgb, 1.0) * wash * (1.0 - glow.a)) * ink.a * opacity;
}
