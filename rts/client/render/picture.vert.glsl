// A rectangle from a to b, showing the part of a sheet from form.xy to form.zw.
noperspective out vec2 in_sheet;
flat out vec4 ink;

void main() {
    in_sheet = mix(form.xy, form.zw, corner());
    ink = vec4(tint.rgb * tint.a, tint.a);
    gl_Position = project(mix(ends.xy, ends.zw, corner()));
}
