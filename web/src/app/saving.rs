//! What the app tells the store, which saves the text itself.

use super::{App, Source};
use crate::editor::Editor;
use crate::examples::{EXAMPLES, first_without_node};
use crate::json::to_json;
use crate::link::Link;

impl App {
    pub(super) fn start_saving(&self, editor: &Editor) {
        let is_draft = self.source == Source::Draft;
        self.store.start(editor, &self.settings(), self.built_in_texts(), is_draft, &self.listeners.on_saved);
    }

    /// The texts that need no saving. Otherwise a run through the lessons would push the visitor's own off the list.
    fn built_in_texts(&self) -> Vec<String> {
        let mut texts: Vec<String> = EXAMPLES.iter().map(|example| example.text.into()).collect();
        texts.push(first_without_node().into());
        if let Some(open) = &self.lesson {
            texts.push(open.lesson.manifest.clone());
            texts.extend(open.lesson.changed_manifest());
        }
        texts
    }

    /// All that is saved beside the text, in JSON.
    pub(super) fn settings(&self) -> String {
        to_json(&Link { options: self.options.clone(), open: self.open_view(), ..Link::default() })
    }

    pub(super) fn save_settings_soon(&self) {
        self.store.set_settings(&self.settings(), true);
    }

    /// They are saved with the next edit, or when the page is left.
    pub(super) fn save_settings_later(&self) {
        self.store.set_settings(&self.settings(), false);
    }
}
