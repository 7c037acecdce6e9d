//! Files that hold a trace, or stand for one, and are given in its place.

/// The bytes with which such a file starts, what it is, and the command that gives its content.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"\x1f\x8b\x08", "compressed with gzip", "gunzip"),
    (b"\xfd7zXZ\0", "compressed with xz", "unxz"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", "unzstd"),
    (b"\x04\x22\x4d\x18", "compressed with LZ4", "unlz4"),
    (b"LZIP\x01", "compressed with lzip", "lzip -d"),
    (b"\x1f\x9d\x90", "compressed with `compress`", "uncompress"),
    (b"PK\x03\x04", "a zip archive", "unzip"),
    (b"PK\x05\x06", "a zip archive", "unzip"),
    (b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", "7z x"),
    (b"Rar!\x1a\x07", "a RAR archive", "unrar x"),
    (b"070701", "a cpio archive", "cpio -i"),
    (b"070707", "a cpio archive", "cpio -i"),
    (b"version https://git-lfs", "a Git LFS pointer", "git lfs pull"),
];

/// The first so many bytes of a file tell whether it is an archive.
pub(crate) const SIGNATURE_BYTES: usize = 512;

/// If `file` is an archive: what kind ("a zip archive"), and advice on how to unpack it.
pub(crate) fn identify(file: &[u8]) -> Option<(&'static str, String)> {
    let has =
        |offset, signature: &[u8]| file.get(offset..).is_some_and(|it| it.starts_with(signature));
    let (what, command) = match SIGNATURES.iter().find(|it| has(0, it.0)) {
        _ if has(257, b"ustar\0") || has(257, b"ustar  \0") => ("a tar archive", "tar -xf"),
        _ if has(0, b"BZh") && has(4, b"1AY&SY") => ("compressed with bzip2", "bunzip2"),
        found => found.map(|&(_, what, command)| (what, command))?,
    };
    let or_tar =
        if what.starts_with("compressed") { ", or `tar -xf` if it holds a folder" } else { "" };
    Some((what, format!("get its content with `{command}`{or_tar}; then name the trace's folder")))
}
