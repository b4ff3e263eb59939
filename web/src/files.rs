//! Files that were dropped or opened.

use gloo::file::futures::read_as_text;
use gloo::file::{File, FileList};

const MAX_BYTES: u64 = 64 << 20;

/// The text of all the files, as one stream of documents.
pub async fn read(files: FileList) -> Result<String, String> {
    if files.iter().map(|file| file.size()).sum::<u64>() > MAX_BYTES {
        return Err("That is more than the 64 MiB that the page takes. The command takes up to 1 GiB.".into());
    }
    let mut texts = Vec::new();
    for file in files.iter() {
        texts.push(read_one(file).await?);
    }
    Ok(texts.join("---\n"))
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
