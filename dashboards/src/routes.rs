//! From requests to documents, and from failures to status codes.

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use yonabe_storage::{Catalogue, Error, Store};
use yonabe_web::File;

use crate::address::Address;
use crate::assets::asset;
use crate::document::{before_the_run, document};
use crate::failure::Failure;
use crate::hosts::Hosts;
use crate::language::Language;
use crate::source::{Reader, Source};
use crate::views::now::Now;
use crate::{metrics, pages, site};

pub fn router(store: Store, reader: Reader, hosts: Hosts) -> Router {
    let named = move |store, name: String| respond(name, move |name| serve(&store, reader, name));
    let of_site =
        |store: Store, name| respond(name, move |name| site::file(&store.site_dir(), name));
    Router::new()
        .route("/", get(move |State(store), headers| named(store, front_page(&headers))))
        .route("/{name}", get(move |State(store), Path(name)| named(store, name)))
        .route("/site", get(async || Redirect::temporary("site/")))
        .route("/site/", get(move |State(store)| of_site(store, "index.html".into())))
        .route(
            "/site/{*path}",
            get(move |State(store), Path(path)| of_site(store, with_index(path))),
        )
        .fallback(async || explain(Failure::NotFound("There is no such page.".into()), ""))
        .layer(middleware::from_fn_with_state(hosts, check_host))
        .with_state(store)
}

/// A request with no `Host` is not from a browser.
async fn check_host(State(hosts): State<Hosts>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).map(|it| it.to_str().unwrap_or_default());
    if host.is_none_or(|host| hosts.allow(host)) {
        return next.run(request).await;
    }
    let message = "The dashboards do not answer to this name. Use the address that yonabe \
                   printed, or give this name to --listen. A reverse proxy must send that \
                   address as the Host header.";
    explain(Failure::Refused(message.into()), request.uri().path())
}

fn front_page(headers: &HeaderMap) -> String {
    let accepted = headers.get(header::ACCEPT_LANGUAGE).and_then(|it| it.to_str().ok());
    Address::Overview.page(Language::preferred(accepted.unwrap_or_default()))
}

fn with_index(path: String) -> String {
    if path.ends_with('/') { path + "index.html" } else { path }
}

fn serve(store: &Store, reader: Reader, name: &str) -> Result<Vec<u8>, Failure> {
    if let Some(bytes) = asset(name) {
        return Ok(bytes);
    }
    // A connection for each request costs little, and holds no snapshot open against the daemon.
    let found = match (Catalogue::open_read_only(store.dir()), name) {
        (Err(Error::NoRun(_)), "metrics") => {
            Some(metrics::before_the_run(&Now::before_the_run(store, reader)?).into_bytes())
        }
        (Err(Error::NoRun(_)), _) => before_the_run(Now::before_the_run(store, reader)?, name),
        (catalogue, "metrics") => {
            Some(metrics::render(Source::new(&catalogue?, reader)?)?.into_bytes())
        }
        (catalogue, _) => document(Source::new(&catalogue?, reader)?, name)?,
    };
    found.ok_or_else(|| Failure::NotFound(format!("This run has no {name}.")))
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
        Failure::Refused(message) => (StatusCode::FORBIDDEN, message),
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
