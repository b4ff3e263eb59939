//! The bar across the top.

use podcalc_core::{CgroupVersion, Options, Release};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::{Action, Page};
use crate::examples_menu::ExamplesMenu;
use crate::export;
use crate::lessons::Shelved;
use crate::widgets::{picker, sometimes};

/// `in_use` is the release that the answers are for.
pub fn view(page: &Page, in_use: Option<Release>) -> Html {
    let open = sometimes(&page.act, |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = input.files()?.into();
        // Otherwise the same file could not be opened twice running.
        input.set_value("");
        Some(Action::OpenFiles(files))
    });
    let automatic = in_use
        .filter(|_| page.options.kubernetes.is_none())
        .map_or("Kubernetes (auto)".into(), |release| format!("Kubernetes {release} (auto)"));
    let releases = [(None, automatic)]
        .into_iter()
        .chain(Release::all().rev().map(|release| (Some(release), format!("Kubernetes {release}"))));
    let versions = [(CgroupVersion::V2, "cgroup v2".into()), (CgroupVersion::V1, "cgroup v1".into())];
    html! {
        <header class="toolbar">
            <h1>{ "podcalc" }</h1>
            <div class="group">
                <ExamplesMenu store={page.host.store()} on_choose={page.act.reform(Action::Choose)} />
                <button type="button" onclick={page.on(|| Action::ShowShelf(Some(Shelved::Lessons)))}>{ "Lessons" }</button>
                <label class="button">{ "Open" }<input type="file" multiple=true class="unseen" onchange={open} /></label>
                <button type="button" class="acts-once" onclick={page.on(|| Action::Clear)}>{ "Clear" }</button>
            </div>
            <div class="group settings">
                { option_picker(page, "Kubernetes release", releases.collect(), |options| &mut options.kubernetes) }
                { option_picker(page, "Cgroup version", versions.into(), |options| &mut options.cgroup) }
            </div>
            <div class="group handing-on">
                <button type="button" aria-haspopup="dialog" onclick={page.on(|| Action::ShowShare(true))}>{ "Share" }</button>
                { export::menu(page) }
            </div>
        </header>
    }
}

pub fn option_picker<T: Copy + PartialEq + 'static>(
    page: &Page,
    label: &'static str,
    choices: Vec<(T, String)>,
    field: fn(&mut Options) -> &mut T,
) -> Html {
    let (values, labels): (Vec<T>, Vec<String>) = choices.into_iter().unzip();
    let mut options = page.options.clone();
    let selected = values.iter().position(|value| value == field(&mut options));
    let choose = page
        .setting(move |options, index: usize| values.get(index).into_iter().for_each(|value| *field(options) = *value));
    picker(label, labels, selected, choose)
}
