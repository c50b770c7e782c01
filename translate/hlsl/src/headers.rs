//! The headers that come with the compiler, such as `<vk/spirv.h>`.

use std::io;
use std::sync::Arc;

use shale_translate_cfamily::{Includes, SourceFile};

/// The folder that they seem to be in, which is searched after those of `-I`.
pub const FOLDER: &str = "<shale>/";

macro_rules! headers {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../include/", $name)))),*] };
}

const HEADERS: &[(&str, &str)] = headers![
    "enable_if",
    "type_traits",
    "vector_utils",
    "vk/khr/cooperative_matrix.h",
    "vk/spirv.h"
];

/// The user's files, and the headers.
pub struct WithHeaders<'a>(pub &'a dyn Includes);

impl Includes for WithHeaders<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        let Some(name) = path.strip_prefix(FOLDER) else {
            return self.0.read(path);
        };
        let header = HEADERS.iter().find(|header| header.0 == name);
        Ok(header.map(|(_, text)| SourceFile::from_bytes(text.as_bytes())))
    }
}
