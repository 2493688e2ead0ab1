export { Editor } from '../line/Editor.tsx';
