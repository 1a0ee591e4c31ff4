// Requests to the server. A failure is an Error whose message is fit to show.

async function request(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Is marlin serve still running?");
  }
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}` }));
  throw Object.assign(new Error(problem.detail), { kind: problem.error });
}

/** Aborting `signal` closes the connection, which ends the server's search. */
export function get(route, query = {}, signal = undefined) {
  return request(`api/${route}?${new URLSearchParams(query)}`, { signal });
}

export function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  return request(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
}
