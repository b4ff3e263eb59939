//! Files that were dropped or opened.

use gloo::file::futures::read_as_bytes;
use gloo::file::{File, FileList};

const MAX_BYTES: u64 = 64 << 20;

/// Their text as one stream of documents.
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
    let bytes = read_as_bytes(file)
        .await
        .map_err(|_| format!("{} could not be read. If it is a folder, drop the files in it.", file.name()))?;
    let text = podcalc_core::decode(&bytes);
    if text.contains('\0') {
        return Err(format!("{} is not a text file.", file.name()));
    }
    Ok(if text.ends_with('\n') { text.into_owned() } else { format!("{text}\n") })
}
