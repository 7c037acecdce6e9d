//! The three wrappings of metadata in packets.

use ctf2_model::{DataStreamClass, Metadata, Preamble, Spacing};

fn packet(
    content: &[u8],
    version: [u8; 2],
    header_bytes: usize,
    word: fn(u32) -> [u8; 4],
) -> Vec<u8> {
    const PADDING: usize = 5;
    let bits = |bytes: usize| word(bytes as u32 * 8);
    let content_bytes = header_bytes + content.len();
    let sizes = [bits(content_bytes), bits(content_bytes + PADDING)].concat();
    let header =
        [&word(0x75D1_1D57)[..], &[7; 16], &[0; 4], &sizes, &[0; 3], &version, &[0; 3], &bits(44)]
            .concat();
    [&header[..header_bytes], content, &[0; PADDING]].concat()
}

fn sample() -> (Metadata, String) {
    let metadata =
        Metadata::new().with(Preamble::default()).with(DataStreamClass::new(0).name("é"));
    let text = metadata.to_text(Spacing::Pretty).unwrap();
    (metadata, text)
}

#[test]
fn reads_each_wrapping_in_either_byte_order_wherever_it_is_cut() {
    let (metadata, text) = sample();
    for (version, header_bytes) in [([2, 0], 44), ([2, 0], 37), ([1, 8], 37)] {
        for word in [u32::to_le_bytes, u32::to_be_bytes] {
            for cut in 0..=text.len() {
                let (first, second) = text.as_bytes().split_at(cut);
                let file =
                    [first, second].map(|content| packet(content, version, header_bytes, word));
                assert_eq!(Metadata::from_bytes(&file.concat()).unwrap(), metadata);
            }
        }
    }
}

#[test]
fn names_the_fault_of_a_packet() {
    let first = packet(sample().1.as_bytes(), [2, 0], 44, u32::to_le_bytes);
    let faults =
        [(0, "magic number"), (4, "UUID"), (24, "sizes"), (33, "encryption"), (35, "version")];
    for (offset, cause) in faults {
        let mut second = packet(b"", [2, 0], 44, u32::to_le_bytes);
        second[offset] ^= 1;
        let error = Metadata::from_bytes(&[&first[..], &second].concat()).unwrap_err().to_string();
        assert!(
            error.contains(cause) && error.contains(&format!("byte {}", first.len())),
            "{error}"
        );
    }
    assert!(Metadata::from_bytes(&first[..60]).unwrap_err().to_string().contains("cut short"));
}
