//! The bar across the top.

use gloo::file::FileList;
use podcalc_core::{CgroupVersion, Options, Release};
use yew::prelude::*;

use crate::controls::{Binding, button, filter_map, input_of, optional_picker, value_picker};
use crate::examples_menu::{Choice, ExamplesMenu};
use crate::export::{self, Format};
use crate::store::Store;

const CGROUP_VERSIONS: &[(CgroupVersion, &str)] = &[(CgroupVersion::V2, "cgroup v2"), (CgroupVersion::V1, "cgroup v1")];

pub struct Props<'a> {
    pub store: &'a Store,
    pub options: Binding<'a, Options>,
    /// The release that the answers are for.
    pub release_in_use: Option<Release>,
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
                { button("", "Lessons", props.on_lessons) }
                { open_button(&props.on_open) }
                { button("acts-once", "Clear", props.on_clear) }
            </div>
            <div class="group settings">
                { release_picker(&props.options, props.release_in_use) }
                { cgroup_picker(&props.options) }
            </div>
            <div class="group handing-on">
                <button type="button" aria-haspopup="dialog" onclick={props.on_share}>{ "Share" }</button>
                { export::menu(&props.on_export) }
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
    let titles = releases.iter().map(|release| format!("Kubernetes {release}")).collect();
    let selected = releases.iter().position(|release| Some(*release) == chosen);
    let on_choose = options.update(move |options, index: Option<usize>| {
        options.kubernetes = index.and_then(|index| releases.get(index).copied());
    });
    optional_picker("Kubernetes release", &automatic, titles, selected, on_choose)
}

fn cgroup_picker(options: &Binding<Options>) -> Html {
    let on_choose = options.update(|options, version| options.cgroup = version);
    value_picker("Cgroup version", CGROUP_VERSIONS, options.value.cgroup, on_choose)
}
