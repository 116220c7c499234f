//! From requests to documents, and from failures to status codes.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use yonabe_storage::{Catalogue, Error, Store};
use yonabe_web::File;

use crate::address::Address;
use crate::document::{asset, document, show};
use crate::pages::{self, Frame};
use crate::source::Source;
use crate::views::{Now, Overview};
use crate::{metrics, site};

/// Why there is nothing to show.
pub enum Failure {
    NotFound(String),
    Broken(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Broken(error.to_string())
    }
}

pub fn router(store: Store) -> Router {
    let named = |store, name: String| respond(name, move |name| serve(&store, name));
    let of_site =
        |store: Store, name| respond(name, move |name| site::file(&store.site_dir(), name));
    Router::new()
        .route("/", get(move |State(store)| named(store, Address::Overview.page())))
        .route("/{name}", get(move |State(store), Path(name)| named(store, name)))
        .route("/site", get(async || Redirect::temporary("site/")))
        .route("/site/", get(move |State(store)| of_site(store, "index.html".into())))
        .route(
            "/site/{*path}",
            get(move |State(store), Path(path)| of_site(store, with_index(path))),
        )
        .fallback(async || explain(Failure::NotFound("There is no such page.".into()), ""))
        .with_state(store)
}

fn with_index(path: String) -> String {
    if path.ends_with('/') { path + "index.html" } else { path }
}

fn serve(store: &Store, name: &str) -> Result<Vec<u8>, Failure> {
    if let Some(bytes) = asset(name) {
        return Ok(bytes);
    }
    // A connection for each request costs little, and holds no snapshot open against the daemon.
    let found = match (Catalogue::open_read_only(store.dir()), name) {
        (Err(Error::NoRun(_)), _) => before_the_run(name),
        (catalogue, "metrics") => {
            Some(metrics::render(Source::new(&catalogue?, false)?)?.into_bytes())
        }
        (catalogue, _) => document(Source::new(&catalogue?, false)?, name)?,
    };
    found.ok_or_else(|| Failure::NotFound(format!("This run has no {name}.")))
}

fn before_the_run(name: &str) -> Option<Vec<u8>> {
    let (stem, extension) = name.rsplit_once('.')?;
    let frame = Frame { address: Address::parse(stem), newest: 0, is_live: true };
    match frame.address? {
        Address::Now => show(Some(Now::default()), pages::now, frame, extension),
        Address::Overview => show(Some(Overview::default()), pages::overview, frame, extension),
        _ => None,
    }
}

/// Runs `work` where it may wait for the disk.
async fn respond(
    name: String,
    work: impl FnOnce(&str) -> Result<Vec<u8>, Failure> + Send + 'static,
) -> Response {
    let theirs = name.clone();
    match tokio::task::spawn_blocking(move || work(&theirs)).await {
        Ok(Ok(bytes)) => reply(&name, bytes),
        Ok(Err(failure)) => explain(failure, &name),
        Err(panic) => explain(panic.into(), &name),
    }
}

fn reply(name: &str, bytes: Vec<u8>) -> Response {
    let kind =
        if name == "metrics" { "text/plain; version=0.0.4" } else { File::content_type(name) };
    let headers = [
        (header::CONTENT_TYPE.as_str(), kind),
        (header::CACHE_CONTROL.as_str(), "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS.as_str(), "nosniff"),
        // So that the play page may use every core.
        ("cross-origin-opener-policy", "same-origin"),
        ("cross-origin-embedder-policy", "require-corp"),
    ];
    (headers, bytes).into_response()
}

fn explain(failure: Failure, name: &str) -> Response {
    let (status, message) = match failure {
        Failure::NotFound(message) => (StatusCode::NOT_FOUND, message),
        Failure::Broken(message) => {
            tracing::warn!("a dashboard cannot be shown: {message}");
            (StatusCode::INTERNAL_SERVER_ERROR, message)
        }
    };
    let body = if name.ends_with(".json") {
        reply(name, serde_json::json!({ "error": message }).to_string().into_bytes())
    } else {
        reply(".html", pages::failure(&status.to_string(), &message).into_string().into_bytes())
    };
    (status, body).into_response()
}
