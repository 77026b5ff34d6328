// Painted ground under fog. A zoom runs this for every pixel, so it stays tiny.
uniform sampler2D painting;
uniform sampler2D fog;  // the light now in red, and before in green
uniform float fade;
noperspective in vec2 in_painting;
noperspective in vec2 in_map;
out vec4 colour;

void main() {
    vec3 ground = texture(painting, in_painting).rgb;
    vec2 lights = texture(fog, in_map).rg;
    float light = min(mix(lights.g, lights.r, fade) * (255.0 / 240.0), 1.0);
    vec3 night = (ground + ground.g) * vec3(0.18, 0.2, 0.225) + vec3(0.0, 0.005, 0.02);
    colour = vec4(mix(night, ground, light * (0.55 + 0.45 * light)), 1.0);
}
