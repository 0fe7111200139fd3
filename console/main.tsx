import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import './styles/base.css';
import './styles/layout.css';
import './styles/drawings.css';

createRoot(document.getElementById('root')!).render(<App />);
