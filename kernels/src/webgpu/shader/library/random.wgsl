// Threefry-2x32-20, the generator that every back end shares.

fn threefry_round(x: vec2u, rotation: u32) -> vec2u {
    let sum = x.x + x.y;
    return vec2u(sum, ((x.y << rotation) | (x.y >> (32u - rotation))) ^ sum);
}

fn threefry_rounds(x: vec2u, rotations: vec4u) -> vec2u {
    let halfway = threefry_round(threefry_round(x, rotations.x), rotations.y);
    return threefry_round(threefry_round(halfway, rotations.z), rotations.w);
}

fn random_uniform(key: vec2u, counter: u32) -> f32 {
    let keys = vec3u(key, key.x ^ key.y ^ 0x1bd11bdau);
    let odd = vec4u(13u, 15u, 26u, 6u);
    let even = vec4u(17u, 29u, 16u, 24u);
    var x = vec2u(counter, 0u) + key;
    x = threefry_rounds(x, odd) + keys.yz + vec2u(0u, 1u);
    x = threefry_rounds(x, even) + keys.zx + vec2u(0u, 2u);
    x = threefry_rounds(x, odd) + keys.xy + vec2u(0u, 3u);
    x = threefry_rounds(x, even) + keys.yz + vec2u(0u, 4u);
    x = threefry_rounds(x, odd) + keys.zx + vec2u(0u, 5u);
    return f32(x.x >> 8u) * 0x1p-24f;
}
