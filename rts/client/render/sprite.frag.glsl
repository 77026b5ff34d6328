uniform sampler2D atlas;
uniform float shadow;  // above 0, draw only a blurred silhouette this dark
in vec2 in_atlas;
in vec2 offset;
flat in vec2 state;
flat in vec4 team;
out vec4 colour;

void main() {
    vec4 texel = texture(atlas, in_atlas, shadow > 0.0 ? 1.0 : -0.5);
    float magenta = max(min(texel.r, texel.b) - texel.g, 0.0);
    vec3 paint = texel.rgb + magenta * (team.rgb - vec3(1.0, 0.0, 1.0));
    paint *= 1.04 - dot(offset, vec2(0.1, 0.14));  // the sun stays put while a unit turns
    paint = mix(paint, state.y > 0.0 ? vec3(texel.a) : vec3(dot(paint, vec3(0.06))), abs(state.y));

    // An unfinished building fills in from the bottom, behind a bright seam. The rest is a faint plan.
    float above = state.x < 1.0 ? 0.5 - offset.y * 0.56 - state.x : -1.0;
    paint = mix(paint, vec3(0.7, 0.95, 1.0) * texel.a, clamp(1.0 - abs(above) * 45.0, 0.0, 1.0));
    float solid = team.a * (above > 0.01 ? 0.22 : 1.0);
    colour = solid * (shadow > 0.0 ? vec4(0.0, 0.02, 0.06, 1.0) * texel.a * shadow : vec4(paint, texel.a));
}
