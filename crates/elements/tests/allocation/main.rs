//! The elements that run most often allocate no memory once their buffers have grown.

mod buses;
mod multibody;
