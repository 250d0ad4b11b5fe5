export {
  type Display,
  type Lesson,
  LessonError,
  type RunDisplay,
  type Step,
  type Subject,
  type Subjects,
} from './lesson.ts';
export { type Picture, pictureOf } from './messages.ts';
export { readLesson } from './read.ts';
export { styled, type Told, type ToldStep, tellStep } from './tell.ts';
