/** The time that an answer's `Retry-After` names, as a number of seconds or as a date. */
export function retryAfter(headers: Headers, now = new Date()): Date | undefined {
  const value = headers.get('retry-after') ?? '';
  const time = new Date(/^\d+(\.\d+)?$/.test(value) ? now.getTime() + Number(value) * 1000 : value);
  return time > now ? time : undefined;
}
