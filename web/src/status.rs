//! The status line under the editor: what was read, and whether the visitor's texts are stored.

use yew::prelude::*;

use crate::store::{Durability, Saved};

/// `noun` is what the open text is called.
pub fn view(summary: &str, saved: Saved, noun: &str) -> Html {
    let open_text = storage_warning(noun, saved.open_text);
    let earlier_texts = storage_warning("an earlier text (under Examples)", saved.earlier_texts);
    html! {
        <p class="status">
            <span>{ summary }</span>
            if open_text.is_none() && earlier_texts.is_none() {
                <span>{ "Nothing leaves your browser." }</span>
            }
            { open_text }
            { earlier_texts }
        </p>
    }
}

fn storage_warning(noun: &str, durability: Durability) -> Option<Html> {
    let noun = if durability == Durability::AllButCluster { "the cluster's file" } else { noun };
    let warning = format!("This browser will not store {noun}, so {} loses it.", durability.risk()?);
    Some(html! { <span class="caution">{ warning }</span> })
}
