/** One red pixel. */
export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg==';
export const PNG_URL = `data:image/png;base64,${PNG}`;

export const image = (fields = {}) => ({
  kind: 'image',
  label: 'Screenshot 1',
  mediaType: 'image/png',
  width: 1,
  height: 1,
  data: PNG,
  ...fields,
});
export const paste = (text, label = 'Pasted failure') => ({ kind: 'paste', label, text });

/** The URLs of the images in a request to the scripted model. */
export const imagesIn = ({ body }) =>
  body.messages
    .flatMap(({ content }) => content ?? [])
    .flatMap((part) => part.image_url?.url ?? []);
