// A sprite in its owner's colour, over its own shadow.
uniform sampler2D atlas;
noperspective in vec2 in_atlas;
noperspective in float sun;
noperspective in float unbuilt;
noperspective in vec2 caster;
flat in vec3 recolour;
flat in vec2 wash;
out vec4 colour;

void main() {
    vec4 texel = texture(atlas, in_atlas);
    float shadow = 0.4 * texelFetch(atlas, ivec2(max(caster, 0.0)), 0).a;
    float magenta = max(min(texel.r, texel.b) - texel.g, 0.0);
    // An unfinished building fills in from the bottom, behind a bright seam. The rest is a faint plan.
    float white = max(wash.x, 1.0 - abs(unbuilt));
    vec3 paint = (texel.rgb + magenta * recolour) * sun + white * texel.a;
    colour = vec4(paint, mix(shadow, 1.0, texel.a)) * wash.y * (unbuilt > 0.5 ? 0.22 : 1.0);
}
