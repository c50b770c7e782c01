//! Compiles a pixel shader again whenever it or one of its headers is saved.
//!
//! ```sh
//! cargo run --example hot_reload examples/shaders/lit.hlsl
//! ```

use std::sync::mpsc::{self, Sender};
use std::time::{Duration, SystemTime};
use std::{env, fs, thread};

use shale::{Compiled, Options, hlsl};

fn modified(path: &str) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

/// Sends each version of the shader that compiles.
fn watch(path: &str, options: &Options<hlsl::Options>, shaders: &Sender<Compiled>) {
    loop {
        let mut watched = Vec::new();
        let mut read = |path: &str| {
            watched.push((path.to_owned(), modified(path)));
            fs::read(path).ok()
        };
        match read(path).map(|source| shale::compile(path, source, options, read)) {
            Some(Ok(shader)) => _ = shaders.send(shader),
            Some(Err(error)) => eprintln!("{error}"),
            None => eprintln!("waiting for {path}"),
        }
        while watched.iter().all(|(path, then)| modified(path) == *then) {
            thread::sleep(Duration::from_millis(50));
        }
    }
}

fn main() -> Result<(), String> {
    let path = env::args()
        .nth(1)
        .ok_or("expected the path of a pixel shader")?;
    let options = hlsl::Options {
        profile: "ps_6_0".parse()?,
        ..Default::default()
    }
    .into();
    let (sender, shaders) = mpsc::channel();
    thread::spawn(move || watch(&path, &options, &sender));
    // An engine would call `try_recv` once a frame, and keep its pipeline while a shader is broken.
    for shader in shaders {
        println!("a new shader of {} words", shader.words.len());
    }
    Ok(())
}
