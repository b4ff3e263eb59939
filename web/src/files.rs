//! Files that were dropped or opened.

use gloo::file::futures::read_as_text;
use gloo::file::{File, FileList};

const MAX_BYTES: u64 = 64 << 20;

pub struct ReadFile {
    pub name: String,
    pub text: String,
}

pub async fn read(files: FileList) -> Result<Vec<ReadFile>, String> {
    if files.iter().map(|file| file.size()).sum::<u64>() > MAX_BYTES {
        return Err("That is more than the 64 MiB that the page takes. The command takes up to 1 GiB.".into());
    }
    let mut read: Vec<ReadFile> = Vec::new();
    for file in files.iter() {
        let mut name = file.name();
        // Files from several folders can share a name, and one must not replace the other.
        if read.iter().any(|earlier| earlier.name == name) {
            name = format!("{name} ({})", read.len() + 1);
        }
        read.push(ReadFile { name, text: read_one(file).await? });
    }
    Ok(read)
}

async fn read_one(file: &File) -> Result<String, String> {
    let name = file.name();
    // The browser honours a byte order mark as `podcalc_core::decode` does, and adds no decoder to the download.
    let Ok(mut text) = read_as_text(file).await else {
        return Err(format!("{name} could not be read. If it is a folder, drop the files in it."));
    };
    if text.contains('\0') {
        return Err(format!(
            "{name} has zero bytes in it, so it is UTF-16 without a byte order mark, or is not text. Save it as UTF-8."
        ));
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}
