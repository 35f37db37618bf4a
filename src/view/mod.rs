//! `railod view`.

mod controls;
mod layout;
mod messages;
mod orbit;
mod panel;
mod route;
mod ruler;
mod screen;
mod subject;
mod viewer;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use self::layout::PANEL_WIDTH;
use self::screen::Screen;
use self::subject::Subject;
use self::viewer::Viewer;
use crate::console::{Console, shown};
use crate::stage::StageArgs;
use crate::unused::unused;

#[derive(Args)]
pub(crate) struct View {
    /// A train folder, a model, a route or a scene file [default: the built-in sample]
    target: Option<PathBuf>,
    #[command(flatten)]
    stage: StageArgs,
}

struct App {
    title: String,
    size: LogicalSize<u32>,
    viewer: Viewer,
    screen: Option<Screen>,
    outcome: Result<()>,
}

impl View {
    pub(crate) fn run(mut self, console: &Console) -> Result<()> {
        ensure!(!console.json, unused("--json", "the window prints no result"));
        let title = self
            .target
            .as_deref()
            .map_or("railod".into(), |target| format!("railod: {}", shown(target)));
        let size = LogicalSize::new(self.stage.size.x, self.stage.size.y);
        // The subject is framed for the part of the window that the panel leaves.
        self.stage.size.x = size.width.saturating_sub(PANEL_WIDTH).max(PANEL_WIDTH);
        let viewer = Viewer::new(Subject::open(self.target, self.stage, console)?);
        let events = EventLoop::new().map_err(|_| {
            anyhow!("no window can be opened here: run it on a desktop, or use `railod render`")
        })?;
        let mut app = App { title, size, viewer, screen: None, outcome: Ok(()) };
        events.run_app(&mut app)?;
        app.outcome
    }
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let attributes =
            Window::default_attributes().with_title(&self.title).with_inner_size(self.size);
        let window = events.create_window(attributes).context("cannot open a window")?;
        self.screen = Some(Screen::new(Arc::new(window), events.owned_display_handle())?);
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = self.open(events);
            self.stop_on_error(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => {
                let drawn = screen.redraw(&mut self.viewer);
                self.stop_on_error(events, drawn);
            }
            other => screen.handle(&other),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the connection to the display does.
        self.screen = None;
    }
}
