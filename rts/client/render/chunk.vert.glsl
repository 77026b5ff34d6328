// The world's rectangle from a to b, sent to the surface's rectangle that `tint` holds.
noperspective out vec2 world;

void main() {
    world = mix(ends.xy, ends.zw, corner());
    gl_Position = project(mix(tint.xy, tint.zw, corner()));
}
