//! `railod view`.

#[cfg(feature = "bake")]
mod baking;
mod controls;
mod find;
mod grid;
mod launch;
mod layout;
mod messages;
mod opener;
mod orbit;
mod panel;
mod picker;
mod route;
mod ruler;
mod screen;
mod slow;
mod subject;
mod task;
mod viewer;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

pub(crate) use self::launch::Launch;
use self::layout::PANEL_WIDTH;
use self::screen::Screen;
use self::subject::Subject;
use self::viewer::Viewer;
use crate::console::Console;
use crate::stage::StageArgs;
use crate::unused::unused;

/// What a title bar and a task bar take of a screen's height, in points.
const FURNITURE: u32 = 90;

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
    screen: Option<(Screen, Arc<Window>)>,
    outcome: Result<()>,
}

impl View {
    pub(crate) fn run(self, console: &Console) -> Result<()> {
        ensure!(!console.json, unused("--json", "the window prints no result"));
        let size = self.stage.size;
        run_window(viewer_of(self.target, self.stage, console)?, size)
    }
}

fn viewer_of(target: Option<PathBuf>, mut args: StageArgs, console: &Console) -> Result<Viewer> {
    // The subject is framed for the part of the window that the panel leaves.
    args.size.x = args.size.x.saturating_sub(PANEL_WIDTH).max(PANEL_WIDTH);
    Ok(Viewer::new(Subject::open(target, args, console)?))
}

fn run_window(viewer: Viewer, size: UVec2) -> Result<()> {
    let events = EventLoop::new().map_err(|_| {
        anyhow!("no window can be opened here: run it on a desktop, or use `railod render`")
    })?;
    let (title, size) = (viewer.title(), LogicalSize::new(size.x, size.y));
    let mut app = App { title, size, viewer, screen: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let monitor =
            events.primary_monitor().map(|it| it.size().to_logical::<u32>(it.scale_factor()));
        let is_cramped = monitor.is_some_and(|room| {
            self.size.width > room.width || self.size.height > room.height.saturating_sub(FURNITURE)
        });
        let attributes = Window::default_attributes().with_title(&self.title);
        let attributes = attributes.with_inner_size(self.size).with_maximized(is_cramped);
        let window = Arc::new(events.create_window(attributes).context("cannot open a window")?);
        self.screen =
            Some((Screen::new(Arc::clone(&window), events.owned_display_handle())?, window));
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
        let Some((screen, window)) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => {
                let drawn = screen.redraw(&mut self.viewer);
                let title = self.viewer.title();
                if title != self.title {
                    window.set_title(&title);
                    self.title = title;
                }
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
