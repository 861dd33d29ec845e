//! The server behind `outflank web`: the page's files, the two functions of `study`, and the
//! library of games.
//!
//! It listens on the loopback address only, and `guard` turns away all but its own page. It opens
//! no path that a request names.

pub(crate) mod files;
mod guard;
mod library;
mod shelf;
mod thinker;

use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use rand::{Rng, SeedableRng};
use tempfile::TempPath;
use tokio::sync::Notify;
use tokio::task::spawn_blocking;

use crate::engine::Engine;
use crate::study::{self, MAX_REQUEST_BYTES, Reply};
use crate::util::random::Random;
use crate::util::threads::lock;
use guard::{Guard, MAX_UPLOAD_BYTES};
pub(crate) use library::Library;
use thinker::Thinker;

/// The limit on a request to think. A question about all the moves of a game takes a tenth of it.
const MAX_QUESTION_BYTES: usize = 1 << 20;
/// How many threads answer requests. Only one of them searches at a time.
const WORKING_THREADS: usize = 8;
/// Each thread's stack is as large as a main thread's usually is, since searches recurse deeply.
const STACK_BYTES: usize = 8 << 20;
/// The file that leads a browser to the page is removed after this long, if no browser has come.
const REDIRECT_LIFETIME: Duration = Duration::from_secs(120);
const JSON: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];

pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
    /// The random secret that every path must begin with.
    token: String,
    redirect: Option<TempPath>,
}

impl Server {
    /// Listens on the loopback address. Port 0 means any free port.
    pub fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let token = format!("{:032x}", Random::from_os_rng().random::<u128>());
        Ok(Server { address: listener.local_addr()?, listener, token, redirect: None })
    }

    pub fn page_address(&self) -> String {
        format!("http://{}/{}/", self.address, self.token)
    }

    /// Opens the page in the user's browser. Other users can read a program's arguments, so the
    /// browser is not given the address, but a private file that leads to it.
    pub fn open_browser(&mut self) -> io::Result<()> {
        // A browser that is a snap, as Ubuntu's are, sees neither /tmp nor hidden folders.
        let home = std::env::home_dir().filter(|home| home.join("snap").is_dir());
        let folder = home.unwrap_or_else(std::env::temp_dir);
        let mut file =
            tempfile::Builder::new().prefix("outflank-").suffix(".html").tempfile_in(folder)?;
        let address = self.page_address();
        writeln!(
            file,
            "<!doctype html><meta http-equiv=refresh content=\"0; url={address}\">\
             <title>outflank</title><a href=\"{address}\">Open the analysis board</a>"
        )?;
        open::that_detached(self.redirect.insert(file.into_temp_path()))
    }

    /// Serves until the program ends. The page begins with the games of `first`, if any.
    pub fn run(
        self,
        engine: Engine,
        library: Library,
        first: Option<(String, Reply)>,
    ) -> io::Result<()> {
        let first = Bytes::from(study::json(&first));
        let (library, visit) = (Arc::new(Mutex::new(library)), Arc::new(Notify::new()));
        let index = {
            let visit = Arc::clone(&visit);
            move || {
                visit.notify_one();
                std::future::ready(file(files::INDEX))
            }
        };
        let librarian = post(consult).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES));
        let within = |path: &str| format!("/{}/{path}", self.token);
        let router = Router::new()
            .route(&within(""), get(index))
            .route(&within("{*name}"), get(async |Path(name): Path<String>| file(&name)))
            .route(&within("first"), get(move || std::future::ready((JSON, first.clone()))))
            .route(&within("answer"), post(answer).layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES)))
            .route(&within("think"), post(think).layer(DefaultBodyLimit::max(MAX_QUESTION_BYTES)))
            .route(&within("library"), librarian.with_state(Arc::clone(&library)))
            .layer(middleware::from_fn_with_state(
                Guard::new(self.address.port(), &self.token),
                guard::check,
            ))
            .with_state(Arc::new(Thinker::new(engine)));
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(WORKING_THREADS).thread_stack_size(STACK_BYTES);
        runtime.build()?.block_on(async {
            spawn_blocking(move || lock(&library).prepare());
            tokio::spawn(async move {
                _ = tokio::time::timeout(REDIRECT_LIFETIME, visit.notified()).await;
                drop(self.redirect);
            });
            // Without `set_nodelay`, a small report would wait for the last one to be acknowledged.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, router).await
        })
    }
}

fn file(name: &str) -> Response {
    match files::find(name) {
        Some((kind, contents)) => ([(header::CONTENT_TYPE, kind)], contents).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn answer(request: Bytes) -> Response {
    match spawn_blocking(move || study::answer(&request)).await {
        Ok(reply) => (JSON, reply).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

/// The text of a failure is for the user.
async fn consult(State(library): State<Arc<Mutex<Library>>>, request: Bytes) -> Response {
    match spawn_blocking(move || lock(&library).answer(&request)).await {
        Ok(Ok(reply)) => (JSON, reply).into_response(),
        Ok(Err(error)) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

async fn think(State(thinker): State<Arc<Thinker>>, question: String) -> Response {
    ([(header::CONTENT_TYPE, "application/jsonl")], Body::from_stream(thinker.ask(question)))
        .into_response()
}
