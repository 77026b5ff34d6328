// The start of every vertex shader: one row (see quads.py), and the view.
layout(location = 0) in vec4 ends;  // a, b
layout(location = 1) in vec4 form;  // size, kind, phase, extra
layout(location = 2) in vec4 tint;

uniform vec4 view;  // left, top, right, bottom
uniform float pixel;

// Each of x and y is 0 or 1.
vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1); }

vec4 project(vec2 world) {
    vec2 part = (world - view.xy) / (view.zw - view.xy);
    return vec4(2.0 * part.x - 1.0, 1.0 - 2.0 * part.y, 0.0, 1.0);
}
