//! Bytes to text.

use std::borrow::Cow;

/// Reads a file as UTF-8, as UTF-16 (which PowerShell's `>` writes), or failing those as Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|pair| unit(*pair));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
            str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().flat_map(mixed).collect(), Cow::Borrowed)
        }
    }
}

fn mixed(chunk: std::str::Utf8Chunk<'_>) -> impl Iterator<Item = char> {
    chunk.valid().chars().chain(chunk.invalid().iter().map(|byte| match byte {
        0x91 => '‘',
        0x92 => '’',
        0x93 => '“',
        0x94 => '”',
        0x96 => '–',
        0x97 => '—',
        // YAML forbids the control characters that Latin-1 has here.
        0x80..=0x9F => char::REPLACEMENT_CHARACTER,
        _ => char::from(*byte),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "name: “é”";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let files = [
            [b"\xFF\xFE", &little[..]].concat(),
            [b"\xFE\xFF", &big[..]].concat(),
            little,
            big,
            [b"\xEF\xBB\xBF", text.as_bytes()].concat(),
            b"name: \x93\xE9\x94".to_vec(),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes), text);
        }
    }
}
