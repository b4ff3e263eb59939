//! The bar across the top.

use gloo::file::FileList;
use podcalc_core::{Options, Release};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::controls::{Binding, button, filter_map, input_of, option};
use crate::examples_menu::{Choice, ExamplesMenu};
use crate::export::{self, Format};
use crate::store::Store;

pub struct Props<'a> {
    pub store: &'a Store,
    pub options: Binding<'a, Options>,
    /// The release that the answers are for.
    pub release_in_use: Option<Release>,
    pub has_manual: bool,
    pub on_choose: Callback<Choice>,
    pub on_lessons: Callback<MouseEvent>,
    pub on_open: Callback<FileList>,
    pub on_clear: Callback<MouseEvent>,
    pub on_share: Callback<MouseEvent>,
    pub on_export: Callback<&'static Format>,
}

pub fn view(props: Props) -> Html {
    html! {
        <header class="toolbar">
            <h1>{ "podcalc" }</h1>
            <div class="group">
                <ExamplesMenu store={props.store.clone()} on_choose={props.on_choose} />
                { button("", "Learn", props.on_lessons) }
                { open_button(&props.on_open) }
                { button("acts-once", "Clear", props.on_clear) }
            </div>
            <div class="group settings">
                { release_picker(&props.options, props.release_in_use) }
            </div>
            <div class="group handing-on">
                <button type="button" aria-haspopup="dialog" onclick={props.on_share}>{ "Share" }</button>
                { export::menu(&props.on_export) }
                if props.has_manual {
                    <a class="button" href="manual/index.html" target="_blank">{ "Help" }</a>
                }
            </div>
        </header>
    }
}

fn open_button(on_open: &Callback<FileList>) -> Html {
    let onchange = filter_map(on_open, |event: Event| {
        let input = input_of(&event);
        let files = input.files()?.into();
        // Otherwise the same file could not be opened twice in a row.
        input.set_value("");
        Some(files)
    });
    html! { <label class="button">{ "Open" }<input type="file" multiple=true class="unseen" {onchange} /></label> }
}

fn release_picker(options: &Binding<Options>, in_use: Option<Release>) -> Html {
    let chosen = options.value.kubernetes;
    let automatic = match (chosen, in_use) {
        (None, Some(release)) => format!("Kubernetes {release} (auto)"),
        _ => "Kubernetes (auto)".into(),
    };
    let releases: Vec<Release> = Release::all().rev().collect();
    let groups = releases.chunk_by(|a, b| a.evidence() == b.evidence()).map(|group| release_group(group, chosen));
    let groups: Vec<Html> = groups.collect();
    let onchange = options.update(move |options, event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index() - 1;
        options.kubernetes = usize::try_from(index).ok().and_then(|index| releases.get(index).copied());
    });
    let title = in_use.map(|release| format!("Kubernetes {release}: {}.", release.evidence()));
    html! {
        <select aria-label="Kubernetes release" {title} {onchange}>
            { option(automatic, chosen.is_none()) }
            { groups }
        </select>
    }
}

/// The group's label says how podcalc's answers for these releases were checked.
fn release_group(releases: &[Release], chosen: Option<Release>) -> Html {
    html! {
        <optgroup label={releases[0].evidence()}>
            for release in releases {
                { option(format!("Kubernetes {release}"), chosen == Some(*release)) }
            }
        </optgroup>
    }
}
