//! From requests to views, and from failures to status codes.

use axum::extract::{Path, State};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use maud::Markup;
use serde::Serialize;
use yonabe_storage::{Catalogue, Error, Store};

use crate::views::{GenerationView, Overview};
use crate::{pages, site};

/// Pages show text from engines, so they may run nothing and fetch nothing, whatever it says.
const PAGE_HEADERS: [(HeaderName, &str); 2] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    ),
    (header::CACHE_CONTROL, "no-store"),
];

/// Why there is nothing to show.
pub enum Failure {
    NotFound(String),
    Broken(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Broken(error.to_string())
    }
}

#[derive(Clone, Copy)]
enum Format {
    Page,
    Json,
}

impl Format {
    fn show<V: Serialize>(self, view: &V, page: fn(&V) -> Markup) -> Response {
        match self {
            Self::Page => html(page(view)),
            Self::Json => (PAGE_HEADERS, Json(view)).into_response(),
        }
    }

    fn explain(self, failure: Failure) -> Response {
        let (status, message) = match failure {
            Failure::NotFound(message) => (StatusCode::NOT_FOUND, message),
            Failure::Broken(message) => {
                tracing::warn!("a dashboard cannot be shown: {message}");
                (StatusCode::INTERNAL_SERVER_ERROR, message)
            }
        };
        let body = match self {
            Self::Page => html(pages::failure(&status.to_string(), &message)),
            Self::Json => Json(serde_json::json!({ "error": message })).into_response(),
        };
        (status, body).into_response()
    }

    /// Runs `work` where it may wait for the disk.
    async fn respond(
        self,
        work: impl FnOnce() -> Result<Response, Failure> + Send + 'static,
    ) -> Response {
        let outcome = tokio::task::spawn_blocking(work).await;
        let outcome = outcome.unwrap_or_else(|panic| Err(Failure::Broken(panic.to_string())));
        outcome.unwrap_or_else(|failure| self.explain(failure))
    }
}

fn html(page: Markup) -> Response {
    (PAGE_HEADERS, Html(page.into_string())).into_response()
}

pub fn router(store: Store) -> Router {
    Router::new()
        .route("/", get(|State(store)| overview(store, Format::Page)))
        .route("/overview.json", get(|State(store)| overview(store, Format::Json)))
        .route("/generations/{name}", get(generation))
        .route("/site", get(async || Redirect::temporary("site/")))
        .route("/site/", get(|State(store)| site_file(store, "index.html".into())))
        .route("/site/{*path}", get(|State(store), Path(path)| site_file(store, path)))
        .fallback(async || Format::Page.explain(Failure::NotFound("There is no such page.".into())))
        .with_state(store)
}

/// A connection for each request costs little, and holds no snapshot open against the daemon.
fn catalogue(store: &Store) -> Result<Option<Catalogue>, Error> {
    match Catalogue::open_read_only(store.dir()) {
        Err(Error::NoRun(_)) => Ok(None),
        other => other.map(Some),
    }
}

async fn overview(store: Store, format: Format) -> Response {
    let work = move || {
        let view = catalogue(&store)?.as_ref().map(Overview::load).transpose()?;
        Ok(format.show(&view.unwrap_or_default(), pages::overview))
    };
    format.respond(work).await
}

async fn generation(State(store): State<Store>, Path(name): Path<String>) -> Response {
    let (name, format) = match name.strip_suffix(".json") {
        Some(stem) => (stem.to_owned(), Format::Json),
        None => (name, Format::Page),
    };
    let work = move || {
        let view = match (catalogue(&store)?, name.parse()) {
            (Some(catalogue), Ok(number)) => GenerationView::load(&catalogue, number)?,
            _ => None,
        };
        let view =
            view.ok_or_else(|| Failure::NotFound(format!("There is no generation {name}.")))?;
        Ok(format.show(&view, pages::generation))
    };
    format.respond(work).await
}

async fn site_file(store: Store, path: String) -> Response {
    Format::Page.respond(move || site::file(&store.site_dir(), &path)).await
}
