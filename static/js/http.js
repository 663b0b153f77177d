// The one fetch wrapper: every request has a timeout, and every failure is a RequestError.

const DEFAULT_TIMEOUT_MS = 5000;

/** Return the URL of the app's `path`, such as "/evaluate". The app may be below a base path. */
export const getAppUrl = (path) => document.documentElement.dataset.basePath + path;

/** `status` is 0 if no response arrived. `code` and `field` come from the server's JSON error. */
export class RequestError extends Error {
  constructor(status, { error = "No connection.", code = "no-connection", field = null } = {}) {
    super(error);
    Object.assign(this, { status, code, field });
  }
}

/** Return the response, whatever its status. Throws RequestError if none arrives in time. */
export async function sendRequest(url, { timeoutMs = DEFAULT_TIMEOUT_MS, signal, ...options } = {}) {
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    return await fetch(url, { ...options, signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
  } catch {
    throw new RequestError(0);
  }
}

/** Return the parsed body, or null for a 204. `json` is sent as the body. Throws RequestError. */
export async function requestJson(url, { json, headers, ...options } = {}) {
  const hasBody = json !== undefined;
  const response = await sendRequest(url, {
    ...(hasBody && { method: "POST", body: JSON.stringify(json) }),
    ...options,
    headers: { Accept: "application/json", ...(hasBody && { "Content-Type": "application/json" }), ...headers },
  });
  if (response.status === 204) return null;
  // A body that is not JSON comes from a proxy or a captive portal, not from the server.
  const body = await response.json().catch(() => Promise.reject(new RequestError(0)));
  if (!response.ok) throw new RequestError(response.status, body);
  return body;
}
