//! The row of tabs above the editor: one for each file, and one for the cluster.

use serde::Deserialize;
use yew::prelude::*;

use crate::controls::{button, send};

const ABOUT_THE_CLUSTER: &str = "Put your nodes, quotas, classes or a live dump here. They stay while you paste over \
    your workloads, or open an example.";

/// `Editor.tabs` in `js/editor.ts` is the other side.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileTab {
    name: String,
    is_open: bool,
    pub is_empty: bool,
}

pub struct Props {
    /// The cluster's is the last.
    pub tabs: Vec<FileTab>,
    /// In an element or a frame, where only the tabs that hold something are shown.
    pub is_embedded: bool,
    pub on_show: Callback<usize>,
    pub on_close: Callback<usize>,
    pub on_add: Callback<MouseEvent>,
    /// Present once an embedded text has been edited.
    pub on_reset: Option<Callback<MouseEvent>>,
}

pub fn is_cluster_open(tabs: &[FileTab]) -> bool {
    tabs.last().is_some_and(|cluster| cluster.is_open)
}

/// One element whatever it holds, so that the editor after it is never rebuilt.
pub fn view(props: &Props) -> Html {
    let Some((cluster, files)) = props.tabs.split_last() else { return html! { <div /> } };
    let has_tabs = !props.is_embedded || files.len() > 1 || !cluster.is_empty || cluster.is_open;
    let can_close = !props.is_embedded && files.len() > 1;
    html! {
        <div>
            if has_tabs || props.on_reset.is_some() {
                <div class="files" role="group" aria-label="Files">
                    if has_tabs {
                        { for files.iter().enumerate().map(|(index, file)| file_tab(index, file, can_close, props)) }
                        if !props.is_embedded {
                            <button type="button" class="quiet add" aria-label="New file" onclick={&props.on_add}>{ "+" }</button>
                        }
                        <span class={classes!("file-tab", "cluster", (!cluster.is_empty).then_some("filled"))}>
                            { tab_button(files.len(), cluster, props) }
                        </span>
                    }
                    { for props.on_reset.iter().map(|on_reset| button("link reset acts-once", "Reset", on_reset.clone())) }
                </div>
            }
            if cluster.is_open && cluster.is_empty {
                <p class="about-cluster">{ ABOUT_THE_CLUSTER }<code>{ "kubectl get nodes,all,quota,limitrange -A -o yaml" }</code></p>
            }
        </div>
    }
}

fn title(tab: &FileTab) -> &str {
    if tab.name.is_empty() { "Your YAML" } else { &tab.name }
}

fn file_tab(index: usize, file: &FileTab, can_close: bool, props: &Props) -> Html {
    let label = format!("Close {}", title(file));
    html! {
        <span class="file-tab">
            { tab_button(index, file, props) }
            if can_close {
                <button type="button" class="quiet acts-once" aria-label={label} onclick={send(&props.on_close, index)}>{ "×" }</button>
            }
        </span>
    }
}

fn tab_button(index: usize, tab: &FileTab, props: &Props) -> Html {
    html! {
        <button type="button" class="quiet" aria-pressed={tab.is_open.to_string()} onclick={send(&props.on_show, index)}>
            { title(tab) }
        </button>
    }
}
