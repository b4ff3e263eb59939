//! The state of the page. The text lives in the editor, and everything else follows from it.
//!
//! Only `lib.rs` imports this module. The views get their data and callbacks from `layout.rs` and `output.rs`. Each
//! callback sends an [`Action`], which `update.rs` applies.

mod action;
mod layout;
mod lesson;
mod listeners;
mod navigating;
mod opening;
mod output;
mod replacing;
mod saving;
mod showing;
mod toast;
mod update;

use std::rc::Rc;

use gloo::timers::callback::Timeout;
use podcalc_core::Options;
use podcalc_view::{Answer, Baseline, Id, PanelKind, TableSettings, Wanted, WorkloadId};
use wasm_bindgen::closure::Closure;
use yew::html::Scope;
use yew::prelude::*;

use crate::editor::Editor;
use crate::host::{Failure, Host, OnPrint};
use crate::json::to_json;
use crate::lessons::{LessonList, OpenLesson};
use crate::link::{Link, OpenView};
use crate::offers::Offers;
use crate::paper::Problems;
use crate::setup::Setup;
use crate::store::{Durability, Saved, Store};
use crate::tab::Tab;
use action::Action;
use listeners::Listeners;
use navigating::Identity;
use opening::{Opening, Source};
use toast::Toast;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Host,
    pub setup: Setup,
}

/// How far the edit that a button asked for has got.
#[derive(Clone, Copy, PartialEq)]
enum ButtonEdit {
    Idle,
    AwaitsFix,
    /// The text has changed, and the buttons on screen have not.
    AwaitsAnswer,
}

pub struct App {
    // The JavaScript side.
    host: Host,
    store: Store,
    listeners: Listeners,
    /// Made after the first render, inside `editor_parent`.
    editor: Option<Editor>,
    editor_parent: NodeRef,
    /// Holds the problems and the text while the page is printed.
    print_sheet: NodeRef,

    // Callbacks that are made once, so that a row or a notice that has not changed is not drawn again.
    dispatch: Callback<Action>,
    offers: Offers,
    on_options: Callback<Options>,
    on_open_row: Callback<WorkloadId>,

    // How the page was opened.
    source: Source,
    is_read_only: bool,
    offered_tabs: Vec<Tab>,
    has_manual: bool,
    /// The text and its files as a `Link` in JSON, until there is an editor to hold them.
    opening_texts: String,
    opening_error: Option<String>,
    /// The workload that the page was opened on, until the first answer.
    wanted_workload: Option<Wanted>,

    // What the visitor has chosen.
    options: Options,
    tab: Tab,
    workload: Option<WorkloadId>,
    /// The open workload as the engine last found it. After an edit, it is found again by this.
    identity: Option<Identity>,
    node: Option<String>,
    table: TableSettings,
    /// How many of the table's groups have been asked for, beyond the first.
    more_groups: usize,
    wants_more_suggestions: bool,
    baseline: Option<Baseline>,
    lesson: Option<OpenLesson>,
    /// Shown in place of the answers.
    lesson_list: Option<LessonList>,
    is_presenting: bool,
    is_sharing: bool,

    // What the engine has said.
    /// The answer for the text as it is now.
    latest: Option<Rc<Answer>>,
    /// The answer on screen, which is an older one while an edit has broken the text.
    shown: Option<Rc<Answer>>,
    /// `shown` is for another text, workload or set of options, so the next answer replaces it even if it has errors.
    is_shown_obsolete: bool,
    failure: Option<Failure>,
    /// The latest question has no answer yet.
    is_waiting: bool,
    is_slow: bool,
    slow_timer: Option<Timeout>,

    // What has happened to the text.
    button_edit: ButtonEdit,
    /// The app made the latest edit itself, so its toast and the open workload stay.
    is_own_edit: bool,
    /// The latest edit put the published cluster in place. It is part of opening, so an opening error stays.
    is_opening_edit: bool,
    /// The visitor has changed the text since it was opened, or since Reset.
    is_edited: bool,
    toast: Option<Toast>,
    saved: Saved,
}

impl Component for App {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let Props { host, setup } = context.props();
        let store = host.store();
        let Opening { source, link, lesson, lesson_list, error, cleared } = Opening::new(setup, &store);
        let dispatch = context.link().callback(|action| action);
        let offered_tabs = Tab::offered(&setup.views);
        let mut app = Self {
            host: host.clone(),
            store,
            listeners: Listeners::new(&dispatch, on_print(context.link().clone())),
            editor: None,
            editor_parent: NodeRef::default(),
            print_sheet: NodeRef::default(),
            offers: offers(&dispatch, &offered_tabs),
            on_options: dispatch.reform(|options| Action::SetOptions(Box::new(options))),
            on_open_row: dispatch.reform(|workload| Action::ShowWorkload(Some(workload))),
            dispatch,
            source,
            is_read_only: setup.read_only,
            offered_tabs,
            has_manual: setup.has_manual,
            opening_texts: to_json(&Link { text: link.text, files: link.files, ..Link::default() }),
            opening_error: error,
            wanted_workload: wanted(setup.workload.as_deref(), &link.open),
            options: link.options,
            tab: Tab::Breakdown,
            workload: None,
            identity: None,
            node: None,
            table: TableSettings::default(),
            more_groups: 0,
            wants_more_suggestions: false,
            baseline: None,
            lesson: lesson.map(OpenLesson::new),
            lesson_list,
            is_presenting: setup.presenting,
            is_sharing: false,
            latest: None,
            shown: None,
            is_shown_obsolete: false,
            failure: None,
            is_waiting: true,
            is_slow: false,
            slow_timer: None,
            button_edit: ButtonEdit::Idle,
            is_own_edit: false,
            is_opening_edit: false,
            is_edited: false,
            toast: cleared.map(|cleared| Toast::cleared(&cleared, source)),
            saved: Saved { open_text: Durability::Stored, earlier_texts: Durability::Stored },
        };
        app.show(link.open);
        // `wanted_workload` finds it, and says so if it cannot.
        app.identity = None;
        app
    }

    fn rendered(&mut self, _: &Context<Self>, is_first: bool) {
        if let Some(editor) = &self.editor {
            editor.allow_explaining(!self.awaits_guess());
        }
        if !is_first {
            return;
        }
        let (Some(parent), Some(sheet)) = (self.editor_parent.cast(), self.print_sheet.cast()) else { return };
        let texts = std::mem::take(&mut self.opening_texts);
        let editor = self.host.create_editor(&parent, &texts, self.is_read_only, &self.listeners.on_change);
        editor.send_fixes_to(&self.listeners.on_fix);
        let given = editor.document();
        self.start_saving(&editor);
        self.editor = Some(editor);
        if self.source == Source::Draft {
            self.drop_example_node();
        }
        self.is_opening_edit = self.editor.as_ref().is_some_and(|editor| editor.document() != given);
        self.host.print_into(&sheet, &self.listeners.on_print);
        self.host.follow_history(&self.listeners.on_view);
        self.ask();
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        self.apply(action)
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.layout()
    }
}

/// The element's attribute outranks a link.
fn wanted(attribute: Option<&str>, open: &OpenView) -> Option<Wanted> {
    match attribute.or(open.workload_name.as_deref()) {
        Some(name) => Some(Wanted::Named(name.into())),
        None => Some(Wanted::AtPosition(open.workload?.index())),
    }
}

fn on_print(scope: Scope<App>) -> OnPrint {
    Closure::new(move || {
        let problems = scope.get_component().and_then(|app| app.visible_overview().map(Problems::of));
        to_json(&problems)
    })
}

fn offers(dispatch: &Callback<Action>, offered_tabs: &[Tab]) -> Offers {
    const CAPACITY: Tab = Tab::Panel(PanelKind::Capacity);
    Offers {
        on_fix: dispatch.reform(Action::Fix),
        on_append: dispatch.reform(Action::Append),
        on_add_pool: dispatch.reform(Action::AddPool),
        pool_problem: None,
        on_cloud_node: offered_tabs.contains(&CAPACITY).then(|| dispatch.reform(|()| Action::ShowTab(CAPACITY))),
    }
}
