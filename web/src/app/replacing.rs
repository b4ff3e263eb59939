//! The actions that swap the whole text, and how each is undone.

use podcalc_view::files::File;

use super::App;
use super::toast::{Toast, Undo};
use crate::draft;
use crate::examples::{EXAMPLES, Example, first_without_node, is_disposable};
use crate::examples_menu::Choice;
use crate::file_tabs::{self, FileTab};
use crate::files::ReadFile;
use crate::json::to_json;
use crate::link::{Link, OpenView};
use crate::store::Durability;

impl App {
    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Example(example) => self.open_example(example),
            Choice::EarlierText(id) => self.bring_back(self.store.earlier_text(id)),
            Choice::UndoClear => self.undo_clear(),
        }
    }

    fn open_example(&mut self, example: &Example) {
        let mut link = self.link_with_text(example.text);
        link.open.view = example.tab.name().into();
        link.open.workload_name = example.workload.map(String::from);
        self.replace(link, "The example replaced your text.");
        self.drop_example_node();
    }

    /// Beside a real cluster, the first example's node would give pods room that does not exist.
    pub(super) fn drop_example_node(&mut self) {
        let Some(editor) = &self.editor else { return };
        let has_cluster = self.file_tabs().last().is_some_and(|cluster| !cluster.is_empty);
        if has_cluster && editor.workloads_text() == EXAMPLES[0].text {
            editor.rewrite_first_file(first_without_node());
            self.is_own_edit = true;
        }
    }

    pub(super) fn show_file(&mut self, index: usize) {
        self.drop_example_node();
        let Some(editor) = &self.editor else { return };
        editor.show_tab(index);
    }

    pub(super) fn new_file(&mut self) {
        self.drop_example_node();
        let Some(editor) = &self.editor else { return };
        editor.add_file("", "");
    }

    /// Each file gets a tab. They take the place of an example, and of nothing else.
    pub(super) fn open_files(&mut self, mut files: &[ReadFile]) {
        let Some(editor) = &self.editor else { return };
        let is_for_cluster = file_tabs::is_cluster_open(&self.file_tabs());
        if let [first, others @ ..] = files
            && !is_for_cluster
            && is_disposable(&editor.workloads_text())
        {
            let file = File { name: first.name.clone(), lines: first.text.split('\n').count(), cluster: false };
            self.replace(
                Link { files: vec![file], ..self.link_with_text(&first.text) },
                "The file replaced your text.",
            );
            files = others;
        } else if is_for_cluster {
            self.toast = Some(Toast::with_undo("Added to the cluster.", Undo::Edit));
        } else {
            let mut what_happened = "Opened in a tab.";
            for file in files {
                if self.store.keep_file(&file.name) {
                    what_happened = "The file replaced the tab that had the same name.";
                }
            }
            self.toast = Some(Toast::with_undo(what_happened, Undo::Replacement(self.current_link().into())));
        }
        let Some(editor) = &self.editor else { return };
        for file in files {
            editor.add_file(&file.name, &file.text);
        }
        self.is_own_edit = true;
    }

    pub(super) fn close_file(&mut self, index: usize) {
        self.toast = Some(Toast::with_undo("The file was closed.", Undo::Replacement(self.current_link().into())));
        self.store.close_file(index);
        self.is_own_edit = true;
    }

    pub(super) fn reset(&mut self) {
        let Some(Link { text, files, .. }) = self.store.opening().as_deref().and_then(draft::parse) else { return };
        self.replace(
            Link { text, files, options: self.options.clone(), open: self.open_view() },
            "Your edits were removed.",
        );
        self.is_edited = false;
    }

    pub(super) fn file_tabs(&self) -> Vec<FileTab> {
        let tabs = self.editor.as_ref().and_then(|editor| serde_json::from_str(&editor.tabs()).ok());
        tabs.unwrap_or_default()
    }

    fn current_link(&self) -> Link {
        let texts = self.editor.as_ref().and_then(|editor| draft::parse(&editor.saved_texts())).unwrap_or_default();
        Link { options: self.options.clone(), open: self.open_view(), ..texts }
    }

    pub(super) fn clear(&mut self) {
        self.take_settings(self.link_with_text(""));
        match self.store.clear(&self.settings()) {
            Some(cleared) => self.toast = Some(Toast::cleared(&cleared, self.source)),
            None => self.keep_only_lasting_undo(),
        }
    }

    pub(super) fn undo(&mut self) {
        let Some(editor) = &self.editor else { return };
        match self.toast.take().and_then(|toast| toast.undo) {
            Some(Undo::Edit) => editor.undo(),
            Some(Undo::Replacement(link)) => {
                self.swap_in(*link);
                self.is_edited = true;
            }
            Some(Undo::Clear) => self.undo_clear(),
            None => {}
        }
    }

    fn undo_clear(&mut self) {
        self.toast = None;
        self.bring_back(self.store.undo_clear());
    }

    /// `stored` is a draft in JSON, or `None` if another tab has removed it since it was offered.
    fn bring_back(&mut self, stored: Option<String>) {
        let Some(Link { text, files, options, .. }) = stored.as_deref().and_then(draft::parse) else { return };
        self.toast = None;
        self.replace(Link { files, options, ..self.link_with_text(&text) }, "The earlier text replaced your text.");
    }

    /// Another text on the same tab, without the settings that were about the old one.
    fn link_with_text(&self, text: &str) -> Link {
        let mut options = self.options.clone();
        options.scenario = Default::default();
        let open = OpenView { view: self.tab.name().into(), baseline: self.baseline.clone(), ..OpenView::default() };
        Link { text: text.into(), files: Vec::new(), options, open }
    }

    fn replace(&mut self, link: Link, what_happened: &str) {
        let Some(editor) = &self.editor else { return };
        let old = self.current_link();
        let keeps_cluster = link.files.iter().all(|file| !file.cluster);
        let at_stake = if keeps_cluster { editor.workloads_text() } else { editor.text() };
        let is_nothing_lost = is_disposable(&at_stake) || at_stake == link.text;
        let durability = self.swap_in(link);
        if is_nothing_lost {
            self.keep_only_lasting_undo();
        } else {
            self.toast = Some(Toast::replaced(what_happened, old, durability));
        }
    }

    /// Nothing of the visitor's went this time, so Undo still leads to what went before.
    fn keep_only_lasting_undo(&mut self) {
        self.toast.take_if(|toast| matches!(toast.undo, None | Some(Undo::Edit)));
    }

    /// Gives how long the old text lasts in the list of replaced texts, if it went there.
    fn swap_in(&mut self, link: Link) -> Option<Durability> {
        let files = to_json(&link.files);
        let text = self.take_settings(link);
        self.store.replace_files(&text, &self.settings(), &files)
    }

    /// Gives the link's text, which the caller puts in the editor.
    fn take_settings(&mut self, Link { text, options, open, .. }: Link) -> String {
        self.options = options;
        self.show(open);
        self.lesson = None;
        self.lesson_list = None;
        self.is_own_edit = true;
        text
    }
}
