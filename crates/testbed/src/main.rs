//! A window in which to watch planetree at work. The manual is `docs/testbed.md`.

mod camera;
mod demos;
mod hud;
mod overlay;
mod painter;
mod shapes;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use macroquad::prelude::*;

use camera::Camera;
use demos::{Demo, Topic};
use hud::Hud;
use overlay::Overlays;
use painter::Painter;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// Scene files to show: glTF, OBJ, STL or lists of boxes
    files: Vec<PathBuf>,
    /// The scene to start with
    #[arg(long, conflicts_with = "files")]
    scene: Option<Topic>,
    /// Start with the boxes of this level of the tree drawn; 0 is the root
    #[arg(long, value_name = "LEVEL")]
    tree: Option<usize>,
    /// Start with contacts and normals drawn
    #[arg(long)]
    contacts: bool,
    /// Run this many steps before showing anything
    #[arg(long, value_name = "STEPS", default_value_t = 0)]
    skip: u32,
    /// Save a picture of the window, and quit
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
}

struct Testbed {
    files: Vec<PathBuf>,
    topic: Topic,
    demo: Box<dyn Demo>,
    camera: Camera,
    overlays: Overlays,
    is_paused: bool,
    /// Time that has passed and has not been stepped through.
    backlog: f64,
    /// Smoothed, in seconds.
    step_time: f64,
    draw_time: f64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    // A file that cannot be read is reported before a window opens.
    let testbed = Testbed::new(&arguments)?;
    let window = Conf {
        window_title: "planetree".into(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Conf::default()
    };
    let conf = macroquad::conf::Conf {
        miniquad_conf: window,
        draw_call_vertex_capacity: painter::BATCH,
        draw_call_index_capacity: painter::BATCH,
        ..Default::default()
    };
    macroquad::Window::from_config(conf, async move {
        if let Err(error) = testbed.run(arguments.screenshot).await {
            eprintln!("Error: {error:#}");
            std::process::exit(1);
        }
    });
    Ok(())
}

impl Testbed {
    fn new(arguments: &Arguments) -> Result<Self> {
        let first = if arguments.files.is_empty() { Topic::SideScroller } else { Topic::Files };
        let topic = arguments.scene.unwrap_or(first);
        let demo = topic.open(&arguments.files)?;
        let mut testbed = Self {
            files: arguments.files.clone(),
            topic,
            camera: demo.camera(),
            demo,
            overlays: Overlays { tree_level: arguments.tree, contacts: arguments.contacts },
            is_paused: false,
            backlog: 0.0,
            step_time: 0.0,
            draw_time: 0.0,
        };
        (0..arguments.skip).try_for_each(|_| testbed.step())?;
        Ok(testbed)
    }

    async fn run(mut self, screenshot: Option<PathBuf>) -> Result<()> {
        let (hud, mut painter) = (Hud::new()?, Painter::new());
        // The first frames only fill the font's atlas and the timings.
        for frame in 0_u64.. {
            if is_key_pressed(KeyCode::Escape) {
                break;
            }
            self.obey_keys()?;
            self.camera.obey_mouse();
            self.demo.obey(&self.camera)?;
            self.catch_up()?;
            self.draw(&hud, &mut painter)?;
            if let Some(path) = screenshot.as_ref().filter(|_| frame == 3) {
                return hud::save_screen(path);
            }
            next_frame().await;
        }
        Ok(())
    }

    fn topics(&self) -> Vec<Topic> {
        let is_offered = |topic: &Topic| *topic != Topic::Files || !self.files.is_empty();
        Topic::value_variants().iter().copied().filter(is_offered).collect()
    }

    fn obey_keys(&mut self) -> Result<()> {
        let digits = [KeyCode::Key1, KeyCode::Key2, KeyCode::Key3, KeyCode::Key4, KeyCode::Key5];
        let chosen = self.topics().into_iter().zip(digits).find(|&(_, key)| is_key_pressed(key));
        let restarted = is_key_pressed(KeyCode::R).then_some(self.topic);
        if let Some(topic) = chosen.map(|(topic, _)| topic).or(restarted) {
            self.demo = topic.open(&self.files)?;
            (self.topic, self.camera, self.step_time) = (topic, self.demo.camera(), 0.0);
        }
        self.is_paused ^= is_key_pressed(KeyCode::P);
        if is_key_pressed(KeyCode::N) {
            self.is_paused = true;
            self.step()?;
        }
        self.overlays.obey_keys();
        Ok(())
    }

    /// Steps at a fixed rate whatever the screen's is. A slow machine runs in slow motion.
    fn catch_up(&mut self) -> Result<()> {
        if !self.is_paused {
            self.backlog = (self.backlog + f64::from(get_frame_time())).min(2.0 * demos::FRAME);
        }
        while self.backlog >= demos::FRAME {
            self.backlog -= demos::FRAME;
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let start = Instant::now();
        self.demo.step()?;
        smooth(&mut self.step_time, start);
        Ok(())
    }

    fn draw(&mut self, hud: &Hud, painter: &mut Painter) -> Result<()> {
        let start = Instant::now();
        clear_background(painter::BACKGROUND);
        if let Some(focus) = self.demo.focus() {
            self.camera.target = focus;
        }
        painter.begin(&self.camera);
        self.demo.draw(painter, self.overlays)?;
        painter.end();
        self.demo.annotate(hud);
        smooth(&mut self.draw_time, start);

        let (step, draw) = (1e3 * self.step_time, 1e3 * self.draw_time);
        let paused = if self.is_paused { "paused     " } else { "" };
        hud.top(
            &self.topics(),
            self.topic,
            &format!("{paused}step {step:.2} ms     draw {draw:.1} ms"),
        );
        hud.bottom(&self.demo.status(), self.demo.help(), &self.overlays.help());
        Ok(())
    }
}

fn smooth(average: &mut f64, start: Instant) {
    let weight = if *average == 0.0 { 1.0 } else { 0.05 };
    *average += weight * (start.elapsed().as_secs_f64() - *average);
}
