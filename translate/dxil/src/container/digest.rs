//! The digest in a container's header, which Direct3D checks before it loads a shader.

use md5::block_api::compress;

const BLOCK: usize = 64;
const INITIAL_STATE: [u32; 4] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];

/// MD5's rounds over `body`, with the container format's own padding: the length comes first in
/// the last block, and once more, scrambled, at its end.
pub(super) fn digest(body: &[u8]) -> [u8; 16] {
    let (blocks, tail) = body.as_chunks::<BLOCK>();
    let bits = (body.len() as u32).wrapping_mul(8);
    let mut last = [tail, &[0x80]].concat();
    if last.len() + 8 <= BLOCK {
        last.splice(..0, bits.to_le_bytes());
        last.resize(BLOCK - 4, 0);
    } else {
        last.resize(BLOCK, 0);
        last.extend(bits.to_le_bytes());
        last.resize(2 * BLOCK - 4, 0);
    }
    last.extend((bits >> 2 | 1).to_le_bytes());

    let mut state = INITIAL_STATE;
    compress(&mut state, blocks);
    compress(&mut state, last.as_chunks().0);
    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_block_may_or_may_not_have_room_for_the_length() {
        for (length, expected) in [
            (55, 0x9859B4E0951EDB48BCC1C69F5DE0FF83),
            (56, 0x138FB67F48A9A40879E36DF86AAC15E8),
            (128, 0xFC4744BF74E450C68161E5F68A4E3327),
        ] {
            assert_eq!(
                u128::from_be_bytes(super::digest(&vec![7; length])),
                expected
            );
        }
    }
}
