// Painted ground under fog. This runs for every pixel of every frame, so it stays tiny.
uniform sampler2D painting;
uniform sampler2D fog;  // the light now in red, and before in green
uniform float fade;
in vec2 in_painting;
in vec2 in_map;
out vec4 colour;

void main() {
    vec3 ground = texture(painting, in_painting).rgb;
    vec2 lights = texture(fog, in_map).rg;
    float light = min(mix(lights.g, lights.r, fade) * (255.0 / 240.0), 1.0);
    vec3 night = (ground + ground.g) * vec3(0.15, 0.17, 0.21) + vec3(0.005, 0.005, 0.025);
    colour = vec4(mix(night, ground, light * (0.7 + 0.3 * light)), 1.0);
}
