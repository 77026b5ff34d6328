// The rectangle from a to b, cut down to the map and a margin round it.
uniform vec2 map_size;
uniform float margin;
uniform vec2 span;
noperspective out vec2 in_painting;
noperspective out vec2 in_map;

void main() {
    vec2 world = clamp(mix(ends.xy, ends.zw, corner()), vec2(-margin), map_size + margin);
    in_painting = world / span;
    in_map = world / map_size;
    gl_Position = project(world);
}
