//! The rows of tabs.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::controls::send;
use crate::tab::{Section, Tab};

pub struct Tabs<'a> {
    /// The views on offer, in order.
    pub offered: &'a [Tab],
    pub current: Tab,
    pub on_show: Callback<Tab>,
}

struct TitledTab {
    tab: Tab,
    title: &'static str,
}

/// A row of sections, and under it the views of the open one. A row with one choice is left out, unless it is the only row.
///
/// While no workload is open, each view of the section Pod shows the table of workloads.
pub fn view(tabs: &Tabs, has_open_workload: bool) -> Html {
    let open = tabs.current.section();
    let mut sections: Vec<TitledTab> = Vec::new();
    let mut views = Vec::new();
    for &tab in tabs.offered {
        if sections.iter().all(|known| known.tab.section() != tab.section()) {
            let first = if tab.section() == open { tabs.current } else { tab };
            sections.push(TitledTab { tab: first, title: tab.section().title() });
        }
        if tab.section() == open && (has_open_workload || open != Section::Pod) {
            views.push(TitledTab { tab, title: tab.short_title() });
        }
    }
    html! {
        <div class="tabs">
            if sections.len() > 1 {
                { tab_list("Sections", "sections", tabs, &sections) }
            }
            if views.len() > 1 || (views.len() == 1 && sections.len() == 1) {
                { tab_list("Views", "views", tabs, &views) }
            }
        </div>
    }
}

pub fn panel(tab: Tab, content: Html) -> Html {
    html! { <div role="tabpanel" id="panel" aria-label={tab.title()}>{ content }</div> }
}

fn tab_list(label: &'static str, class: &'static str, tabs: &Tabs, in_row: &[TitledTab]) -> Html {
    let focusable = in_row.iter().position(|each| each.tab == tabs.current).unwrap_or(0);
    html! {
        <div role="tablist" {class} aria-label={label} onkeydown={|event: KeyboardEvent| _ = follow_arrow_key(&event)}>
            for (index, each) in in_row.iter().enumerate() {
                <button
                    type="button"
                    role="tab"
                    aria-controls="panel"
                    aria-selected={(each.tab == tabs.current).to_string()}
                    tabindex={if index == focusable { "0" } else { "-1" }}
                    onclick={send(&tabs.on_show, each.tab)}
                >
                    { each.title }
                </button>
            }
        </div>
    }
}

fn follow_arrow_key(event: &KeyboardEvent) -> Option<()> {
    let tab: Element = event.target_dyn_into()?;
    let list = tab.parent_element()?;
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or(list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(list.last_element_child()),
        _ => None,
    };
    let next: HtmlElement = next?.dyn_into().ok()?;
    next.click();
    next.focus().ok()
}
