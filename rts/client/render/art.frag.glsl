// A sprite of a map's own picture, or a whole grid of them.
uniform sampler2D sheet;
uniform sampler2D grid;  // for each tile, where its sprite is on the sheet, in two bytes each way
uniform sampler2D changed;  // the tiles that are no longer what the picture shows
uniform vec2 cells;  // across and down the grid; 0 for a single sprite
uniform vec4 area;  // the viewport's corner in texels, and that corner in the world
uniform float pixel;
uniform vec4 ink;
noperspective in vec2 part;
flat in vec4 box;
out vec4 colour;

// Never blended with the next sprite on the sheet.
vec4 at(vec2 corner, vec2 point) {
    return textureLod(sheet, (corner + clamp(point, vec2(0.5), box.zw - 0.5)) / vec2(textureSize(sheet, 0)), 0.0);
}

void main() {
    vec2 spot = part * max(cells, 1.0);
    vec2 reach = max(fwidth(spot * box.zw), 1e-4);  // how many of the sprite's pixels a texel spans
    ivec2 tile = ivec2(area.zw + (gl_FragCoord.xy - area.xy) * pixel);
    if (texelFetch(changed, clamp(tile, ivec2(0), textureSize(changed, 0) - 1), 0).r > 0.5) discard;

    vec2 corner = box.xy;
    if (cells.x > 0.0) {
        vec2 cell = clamp(floor(spot), vec2(0.0), cells - 1.0);
        vec4 bytes = round(texelFetch(grid, ivec2(cell), 0) * 255.0);
        if (bytes.g == 255.0) discard;
        corner = bytes.rb + 256.0 * bytes.ga;
        spot -= cell;
    }
    vec2 point = spot * box.zw;
    if (max(reach.x, reach.y) <= 2.01) {
        // Close up, a pixel stays a square, and only its edges are blended.
        vec2 edge = round(point);
        colour = at(corner, edge + clamp((point - edge) / min(reach, 1.0), -0.5, 0.5));
    } else {
        vec2 quarter = min(reach, box.zw) / 4.0;
        point = clamp(point, 2.0 * quarter, box.zw - 2.0 * quarter);
        vec2 other = vec2(quarter.x, -quarter.y);
        colour = at(corner, point - quarter) + at(corner, point + quarter);
        colour = (colour + at(corner, point - other) + at(corner, point + other)) / 4.0;
    }
    colour *= ink;
}
